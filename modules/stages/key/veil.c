// Finds what is seen through. Colour cannot tell magenta paint from smoke over magenta, so shape does:
// smoke and glow fade into the backdrop and a shadow only darkens it, while paint lies behind an edge.
#include "stages/key/matte.h"

// Below this cover a pixel that touches the backdrop is never paint.
#define FAINT ((int)(FULL * P(27, 0.2)))

// How far a colour lies from every shadow that could fall on the backdrop, in levels.
static float off_shadow(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  float light = min_float(vec_dot(seen, behind) / (vec_dot(behind, behind) + 1), 1);
  return vec_largest(seen - light * behind);
}

enum { BUDGET = 16 };

// What a veil pays, out of BUDGET, to spread to the next pixel. Thickening gently is free. It pays for an
// edge that is no shadow's, for thinning out again behind an outline, and for colour with no tint left.
static int toll(const Matte *matte, int from, int to) {
  int cover = matte->cover[to];
  if ((float)cover > FULL * P(20, 1.25)) return BUDGET;
  float rise = (float)(cover - matte->cover[from]) / FULL;
  float price = P(26, 8) * max_float(-rise - P(24, 0.03), 0);
  if (cover < FAINT) return (int)(BUDGET * price * P(19, 1));
  float edge = matte_steepness(matte, to) - P(21, 0.08);
  if (edge > 0) price += P(25, 5) * edge * ramp(off_shadow(matte, to), P(22, 8), P(22, 8) + P(23, 12));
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
        bool soft = (float)matte->cover[to] < (float)FAINT * P(78, 1.7) && steepness < P(74, 0.13);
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

// One weak spot in an outline lets a veil into all the paint behind it, so each patch is judged whole.
static bool is_seen_through(const Matte *matte, const Patch *patch) {
  float cover = 0, off = 0, flat = 0, samples = 0;
  float level = P(79, 0.25) * patch->steepness / (float)max_int(patch->soft, 1);
  for (int i = 0; i < patch->area; i += 1 + patch->area / 2048) {
    int at = matte->list[i];
    cover += (float)matte->cover[at] / FULL;
    off += off_shadow(matte, at);
    flat += (float)(matte_steepness(matte, at) < level);
    samples++;
  }
  cover /= samples;
  float soft = (float)patch->soft, hard = (float)patch->hard, border = (float)patch->border;
  // Nearly opaque dark paint looks like a deep shadow, and loses more by the mistake.
  float allowed = P(70, 3) + matte->backdrop->noise + P(71, 25) * min_float(cover, P(75, 2) * (P(76, 0.85) - cover));
  if (off / samples < allowed && soft + hard - (float)patch->outlined >= P(77, 0.4) * border) return true;
  return soft >= P(72, 1) * hard && soft >= P(73, 0.15) * border && flat < P(69, 0.4) * samples;
}

// Takes back all that is more than faint, unless it belongs to a patch that is seen through.
static void judge(const Matte *matte) {
  Level *restrict thick = matte->scratch[0], *restrict verdict = matte->scratch[1], *restrict kind = matte->kind;
  Level *thinnest = matte->scratch[2];
  const Level *cover = matte->cover;
  const Level faint = (Level)FAINT;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) thick[i] = (Level)((kind[i] == KIND_VEIL) & (cover[i] >= faint));
  plane_filter(&matte->planes, FILTER_SHRINK, 1, thick, verdict);
  if (matte->translucent != TRANSLUCENT_NONE && plane_list(&matte->planes, verdict, matte->list) > 0) {
    plane_filter(&matte->planes, FILTER_SHRINK, 4, cover, thinnest);
    for (int i = 0; i < area; i++) {
      if (verdict[i] != UNJUDGED) continue;
      Patch patch = gather(matte, i, verdict, thinnest);
      if (!is_seen_through(matte, &patch)) continue;
      for (int j = 0; j < patch.area; j++) verdict[matte->list[j]] = SEEN_THROUGH;
    }
    plane_filter(&matte->planes, FILTER_GROW, 3, verdict, verdict);
  }
  for (int i = 0; i < area; i++) kind[i] = thick[i] & (verdict[i] != SEEN_THROUGH) ? KIND_SOLID : kind[i];
}

void matte_find_veils(Matte *matte) {
  if (matte->translucent == TRANSLUCENT_ALL) {
    for (int i = 0; i < matte->planes.area; i++)
      if (matte->kind[i] == KIND_SOLID && matte->purity[i] < FULL - FULL / 16) matte->kind[i] = KIND_VEIL;
    return;
  }
  spread(matte);
  judge(matte);
}
