// Finds what is seen through. Colour cannot tell magenta paint from smoke over magenta, so shape does:
// smoke and glow fade into the backdrop and a shadow only darkens it, while paint lies behind an edge.
#include "stages/key/matte.h"

// Below this cover a pixel that touches the backdrop is never paint.
#define FAINT ((int)(FULL * P(27, 0.2)))

// How far a colour lies from every shadow that could fall on the backdrop, in levels.
static float off_shadow(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  float light = min_float(vec_share(seen, behind), 1);
  return vec_largest(seen - light * behind);
}

enum { BUDGET = 16 };

// What a veil pays, out of BUDGET, to spread to the next pixel. Thickening gently is free. It pays for an
// edge that is no shadow's, for thinning out again behind an outline, and for colour with no tint left.
static int toll(const Matte *matte, int from, int to) {
  int cover = matte->cover[to];
  if ((float)cover > FULL * P(20, 1.25)) return BUDGET;
  float rise = (float)(cover - matte->cover[from]) / FULL;
  float price = P(26, 8) * max_float(-rise - P(24, 0.024), 0);
  if (cover < FAINT) return matte->cover[from] < FAINT ? 0 : (int)(BUDGET * price);
  float edge = matte_steepness(matte, to) - P(21, 0.1);
  if (edge > 0) {
    float off = off_shadow(matte, to);
    price += P(25, 6.5) * edge * ramp(off, P(22, 8), P(22, 8) + P(23, 12));
    if (matte->cover[from] >= FAINT) price += P(98, 0.03) * max_float(off - off_shadow(matte, from) - P(99, 8), 0);
  }
  if ((float)matte->purity[to] > FULL * (1 - P(4, 0.09))) price += P(6, 15) * max_float(P(5, 0.005) - rise, 0);
  return (int)(BUDGET * price);
}

// Finds the cheapest way to each pixel, and makes a veil of those within the budget. A pixel is in the
// queue at most once, so the list can hold it as a ring.
static void spread(const Matte *matte) {
  Level *restrict cost = matte->scratch[0], *restrict queued = matte->scratch[1], *restrict kind = matte->kind;
  int area = matte->planes.area, *queue = matte->list;
  for (int i = 0; i < area; i++) cost[i] = kind[i] == KIND_SOLID ? BUDGET : 0;
  plane_filter(&matte->planes, FILTER_GROW, 1, cost, queued);
  for (int i = 0; i < area; i++) queued[i] = (Level)((queued[i] > 0) & (kind[i] <= KIND_VEIL));
  int head = 0, tail = plane_list(&matte->planes, queued, queue);
  for (; head != tail; head = head + 1 < area ? head + 1 : 0) {
    int from = queue[head];
    queued[from] = false;
    for (int side = 0; side < 4; side++) {
      int to = from + matte->steps[side];
      if (cost[to] <= cost[from]) continue;
      int total = cost[from] + toll(matte, from, to);
      if (total >= cost[to]) continue;
      cost[to] = (Level)total;
      kind[to] = KIND_VEIL;
      if (queued[to]) continue;
      queued[to] = true;
      queue[tail] = to;
      tail = tail + 1 < area ? tail + 1 : 0;
    }
  }
}

// A connected stretch of veil that is neither faint nor narrow. Its pixels are the first in the list.
typedef struct {
  int area, border;
  int soft, hard;  // of the border: where it fades out, and where it ends abruptly by the backdrop
  int outlined;    // of the hard border: where it darkens before it ends
  float steepness; // summed over the soft border
} Patch;

enum { NARROW, UNJUDGED, PAINT, SEEN_THROUGH };

static Patch gather(const Matte *matte, int first, Level *verdict, const Level *thinnest) {
  Patch patch = {0};
  verdict[first] = PAINT;
  matte->list[patch.area++] = first;
  for (int next = 0; next < patch.area; next++) {
    int at = matte->list[next];
    for (int side = 0; side < 4; side++) {
      int to = at + matte->steps[side];
      if (verdict[to] == UNJUDGED) {
        verdict[to] = PAINT;
        matte->list[patch.area++] = to;
      } else if (verdict[to] == NARROW && matte->kind[to] != KIND_BEYOND) {
        float steepness = matte_steepness(matte, to);
        bool soft = thinnest[at] < FAINT && (float)matte->cover[to] < (float)FAINT * P(78, 1.7) && steepness < min_float(P(74, 0.15), P(29, 0.4) * (float)matte->cover[at] / FULL) && matte->scratch[0][to] <= P(69, 5);
        patch.border++;
        patch.soft += soft;
        bool hard = !soft && thinnest[at] < FAINT / 2;
        int beyond = max_int(matte->distance[to], matte->distance[to + matte->steps[side]]);
        patch.hard += hard;
        patch.outlined += hard && (float)(beyond - matte->distance[at]) > 4 * P(68, 12);
        patch.steepness += soft ? steepness : 0;
      }
    }
  }
  return patch;
}

// A few thousand of a patch's pixels tell as much as all of them.
static int sampling(const Patch *patch) {
  return 1 + patch->area / 2048;
}

// Smoke and glow fade out along most of their border, and keep changing within. Paint with a blurred edge
// fades out too, but from a plateau.
static bool is_smoke(const Matte *matte, const Patch *patch) {
  if (patch->soft < patch->hard || (float)patch->soft < P(73, 0.2) * (float)patch->border) return false;
  float edge = patch->steepness / (float)max_int(patch->soft, 1), level = P(79, 0.25) * edge, flat = 0, samples = 0;
  for (int i = 0; i < patch->area; i += sampling(patch), samples++)
    flat += (float)(matte_steepness(matte, matte->list[i]) < level);
  return flat <= (1 - 0.6f * ramp(edge, 0.04f, 0.09f)) * samples;
}

// A shadow meets the backdrop with no outline, and has almost no colour of its own. Nearly opaque dark paint
// looks like a deep shadow and loses more by the mistake, so it gets the benefit of the doubt.
static bool is_shadow(const Matte *matte, const Patch *patch) {
  float open = (float)(patch->soft + patch->hard);
  if (open < P(77, 0.15) * (float)patch->border || (float)patch->outlined > P(97, 0.35) * open) return false;
  float cover = 0, off = 0, samples = 0;
  for (int i = 0; i < patch->area; i += sampling(patch), samples++) {
    cover += (float)matte->cover[matte->list[i]] / FULL;
    off += off_shadow(matte, matte->list[i]);
  }
  cover /= samples;
  return off / samples < P(70, 2.5) + matte->backdrop->noise + P(71, 15) * min_float(cover, P(75, 2) * (P(76, 0.75) - cover));
}

// Judges each patch of the pixels that are UNJUDGED.
static void judge(const Matte *matte, Level *verdict, const Level *thinnest, bool (*test)(const Matte *, const Patch *)) {
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    if (verdict[i] != UNJUDGED) continue;
    Patch patch = gather(matte, i, verdict, thinnest);
    if (!test(matte, &patch)) continue;
    for (int j = 0; j < patch.area; j++) verdict[matte->list[j]] = SEEN_THROUGH;
  }
}

// A shadow often touches dark or tinted paint, with which it was one patch, and so gets a second hearing alone.
static void single_out_shadows(const Matte *matte, Level *verdict) {
  for (int i = 0, count = plane_list(&matte->planes, verdict, matte->list); i < count; i++) {
    int at = matte->list[i];
    if (verdict[at] != PAINT) continue;
    bool shady = (float)matte->cover[at] < FULL * P(91, 0.8) && off_shadow(matte, at) < P(72, 18) + matte->backdrop->noise;
    verdict[at] = shady ? UNJUDGED : NARROW;
  }
}

// One weak spot in an outline lets a veil into all the paint behind it. So whatever is more than faint is
// taken back, unless it belongs to a patch that as a whole looks like smoke or a shadow.
static void take_back_paint(const Matte *matte) {
  Level *restrict verdict = matte->scratch[1], *restrict kind = matte->kind;
  Level *thinnest = matte->scratch[2];
  const Level *cover = matte->cover, *cost = matte->scratch[0];
  const Level faint = (Level)FAINT;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) verdict[i] = (Level)(((kind[i] == KIND_VEIL) & (cover[i] >= faint)) | (kind[i] == KIND_BEYOND));
  plane_filter(&matte->planes, FILTER_SHRINK, 1, verdict, verdict);
  for (int i = 0; i < area; i++) verdict[i] = kind[i] == KIND_BEYOND ? NARROW : verdict[i];
  if (matte->translucent != TRANSLUCENT_NONE && plane_list(&matte->planes, verdict, matte->list) > 0) {
    plane_filter(&matte->planes, FILTER_SHRINK, 4, cover, thinnest);
    judge(matte, verdict, thinnest, is_smoke);
    single_out_shadows(matte, verdict);
    judge(matte, verdict, thinnest, is_shadow);
    plane_filter(&matte->planes, FILTER_GROW, 3, verdict, verdict);
  }
  for (int i = 0; i < area; i++) kind[i] = (kind[i] == KIND_VEIL) & ((cover[i] >= faint) | (cost[i] > (Level)P(19, 0))) & (verdict[i] != SEEN_THROUGH) ? KIND_SOLID : kind[i];
}

void matte_find_veils(Matte *matte) {
  if (matte->translucent == TRANSLUCENT_ALL) {
    for (int i = 0; i < matte->planes.area; i++)
      if (matte->kind[i] == KIND_SOLID && matte->purity[i] < FULL - FULL / 16) matte->kind[i] = KIND_VEIL;
    return;
  }
  spread(matte);
  take_back_paint(matte);
}
