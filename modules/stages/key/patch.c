#include "stages/key/patch.h"

#include <limits.h>

Patch patch_of(const Matte *matte, const int *pixels, int area) {
  Patch patch = {pixels, area};
  int width = matte->planes.width, left = width, right = 0, first = INT_MAX, last = 0, nearest = INT_MAX;
  for (int i = 0; i < area; i++) {
    int x = pixels[i] % width;
    left = min_int(left, x);
    right = max_int(right, x);
    first = min_int(first, pixels[i]);
    last = max_int(last, pixels[i]);
  }
  int top = first / width, bottom = last / width;
  patch.box = (Rect){left, top, right - left + 1, bottom - top + 1};
  for (int i = 0; i < area; i += patch_stride(&patch, 512)) {
    int apart = abs(2 * (pixels[i] % width) - left - right) + abs(2 * (pixels[i] / width) - top - bottom);
    if (apart >= nearest) continue;
    nearest = apart;
    patch.middle = pixels[i];
  }
  return patch;
}

Patch patch_gather(const Matte *matte, Level *mask, int first, int *room) {
  int area = 0;
  room[area++] = first;
  mask[first] = 0;
  for (int next = 0; next < area; next++) {
    for (int side = 0; side < 4; side++) {
      int to = room[next] + matte->steps[side];
      if (!mask[to]) continue;
      mask[to] = 0;
      room[area++] = to;
    }
  }
  return patch_of(matte, room, area);
}

static Question question_of(const Matte *matte, const Patch *patch) {
  int x = matte->x - MATTE_PAD, y = matte->y - MATTE_PAD;
  return (Question){.box = {patch->box.x + x, patch->box.y + y, patch->box.width, patch->box.height},
                    .area = patch->area,
                    .x = patch->middle % matte->planes.width + x,
                    .y = patch->middle / matte->planes.width + y};
}

bool patch_ask(const Matte *matte, const Patch *patch, int topic, float evidence) {
  Question question = question_of(matte, patch);
  question.topic = topic;
  question.evidence = evidence;
  return history_ask(matte->questions, matte->settled, question);
}

static void add_suspects(Suspects *all, Rect box, int count) {
  all->count += count;
  for (int i = SUSPECT_PATCHES - 1; i >= 0 && all->patches[i].count < count; i--) {
    if (i + 1 < SUSPECT_PATCHES) all->patches[i + 1] = all->patches[i];
    all->patches[i].box = box;
    all->patches[i].count = count;
  }
}

bool patch_is_gap(const Matte *matte, const Patch *patch, float evidence, int alike, bool suspect) {
  const KeySettings *settings = matte->settings;
  if (settings->pockets == POCKETS_KEEP) return false;
  if ((settings->pockets == POCKETS_CLEAR && alike) || patch_ask(matte, patch, TOPIC_GAP, evidence))
    return true;
  Question place = question_of(matte, patch);
  for (int i = 0; i < settings->protect.count; i++)
    if (rect_contains(settings->protect.items[i], place.box)) return false;
  if (suspect) add_suspects(matte->suspects, place.box, alike);
  return false;
}

int patch_cover_below(const Matte *matte, const Patch *patch, int percent) {
  int counts[FULL / 8] = {0}, total = 0, bin = 0;
  for (int i = 0; i < patch->area; i += patch_stride(patch, 1024), total++)
    counts[clamp_int(matte->cover[patch->pixels[i]], 0, FULL - 1) / 8]++;
  for (int seen = counts[0]; 100 * seen < percent * total; seen += counts[bin]) bin++;
  return 8 * bin + 7;
}

void patch_fill(const Patch *patch, Level *plane, Level value) {
  for (int i = 0; i < patch->area; i++) plane[patch->pixels[i]] = value;
}
