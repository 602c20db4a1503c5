// Sorts pixels into kinds. Colour cannot tell magenta paint from smoke over magenta, so shape does:
// smoke fades into the backdrop, while paint lies behind an edge.
#include <stdlib.h>
#include <string.h>

#include "core/cpu.h"
#include "stages/key/matte.h"

// A pixel is bare if neither it nor its surroundings stand out from the noise. Codecs ring beside strong
// edges, so more is forgiven there.
static void find_clear(Matte *matte) {
  Level *smooth = matte->scratch[0], *strongest = matte->scratch[1];
  plane_filter(&matte->planes, FILTER_BLUR, 2, matte->cover, smooth);
  plane_filter(&matte->planes, FILTER_GROW, 4, smooth, strongest);
  float grain = FULL * matte->noise / (float)tint_of(matte->hue, matte->shade);
  int base = (int)(FULL * (P(10, 0.012) + matte->tolerance) + P(11, 1.2) * grain);
  int lone = (int)(FULL * P(12, 0.05) + P(13, 3) * grain), ringing = (int)(256 * P(14, 0.06) * matte->blur);
  int faintest = (int)(FULL * P(15, 0.03) + P(16, 2) * grain);
  for (int i = 0; i < matte->area; i++) {
    int limit = base + (min_int(strongest[i], FULL) * ringing >> 8);
    bool quiet = (smooth[i] < limit) | (strongest[i] < faintest);
    bool clear = (matte->cover[i] < limit) | (quiet & (matte->cover[i] < limit + lone));
    matte->kind[i] = clear ? KIND_CLEAR : KIND_SOLID;
  }
}

// Video and JPEG keep chroma at half size, which leaves none of it at the finest scale.
static float measure_blur(const Matte *matte) {
  float fine[2] = {0}, coarse[2] = {0};
  int width = matte->planes.width;
  for (int y = 0; y < matte->window.height; y += 2) {
    for (int i = matte_row(matte, y), end = i + matte->window.width; i < end; i++) {
      if ((matte->cover[i] > FULL / 4) == (matte->cover[i - 1] > FULL / 4) && (matte->cover[i] > FULL / 4) == (matte->cover[i - width] > FULL / 4)) continue;
      int step = (matte->cover[i] > FULL / 4) == (matte->cover[i - 1] > FULL / 4) ? width : 1;
      Vec v[6];
      for (int k = 0; k < 6; k++) v[k] = yuv_of(vec_of(matte->seen[i + (k - 3) * step]));
      Vec high = (v[5] - v[0]) - 5 * (v[4] - v[1]) + 10 * (v[3] - v[2]), low = v[3] - v[2];
      high *= high, low *= low;
      fine[0] += high[0], fine[1] += high[1] + high[2];
      coarse[0] += low[0], coarse[1] += low[1] + low[2];
    }
  }
#ifdef TUNE
  extern float debug[4];
  debug[0] = sqrtf(fine[0] / (coarse[0] + 1)), debug[1] = sqrtf(fine[1] / (coarse[1] + 1)), debug[2] = matte->noise;
#endif
  return ramp(sqrtf(fine[1] / (coarse[1] + 1)), 3.2f, 2.2f);
}

// How far a colour lies from every shadow that could fall on the backdrop, in levels.
static float off_shadow(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  float light = min_float(vec_dot(seen, behind) / (vec_dot(behind, behind) + 1), 1);
  return vec_largest(seen - light * behind);
}

static int steepness(const Matte *matte, int at) {
  int width = matte->planes.width;
  const Level *cover = matte->cover + at, *luma = matte->luma + at;
  int across = max_int(abs(cover[1] - cover[-1]), abs(luma[1] - luma[-1]));
  int down = max_int(abs(cover[width] - cover[-width]), abs(luma[width] - luma[-width]));
  return (max_int(across, down) + min_int(across, down) / 2) / 2;
}

// What it costs a veil to spread from one pixel to the next. It is free to thicken gently, and a shadow
// may begin abruptly.
static int toll(const Matte *matte, int from, int to) {
  if (matte->cover[to] > FULL * P(20, 0.95)) return FULL;
  float edge = max_float((float)steepness(matte, to) / FULL - P(21, 0.08), 0);
  if (edge > 0) edge *= ramp(off_shadow(matte, to), P(22, 16), P(22, 16) + P(23, 16));
  float drop = max_float((float)(matte->cover[from] - matte->cover[to]) / FULL - P(24, 0.03), 0);
  return (int)(FULL * (edge * P(25, 5) + drop * P(26, 8)));
}

enum { UNSEEN = -1 };

static void find_veils(Matte *matte) {
  Level *cost = matte->scratch[0], *queued = matte->scratch[1], *shore = matte->scratch[2];
  int width = matte->planes.width, area = matte->area, *queue = matte->list, head = 0, count = 0;
  const int steps[4] = {-1, 1, -width, width};
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->kind, shore);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, shore, cost); // clear where a 3x3 block is
  plane_filter(&matte->planes, FILTER_GROW, 1, cost, shore);
  memset(queued, 0, (size_t)area * sizeof(Level));
  for (int i = 0; i < area; i++) matte->kind[i] = cost[i];
  for (int i = 0; i < area; i++) cost[i] = 0;
  for (int y = 0; y < matte->window.height; y++) {
    for (int i = matte_row(matte, y), end = i + matte->window.width; i < end; i++) {
      if (matte->kind[i] != KIND_CLEAR) cost[i] = FULL;
      else if (shore[i] != KIND_CLEAR) queue[count++] = i;
    }
  }
  while (count > 0) {
    int from = queue[head];
    head = head + 1 == area ? 0 : head + 1;
    count--;
    queued[from] = false;
    for (int k = 0; k < 4; k++) {
      int to = from + steps[k];
      if (cost[to] <= cost[from]) continue;
      int total = cost[from] + toll(matte, from, to) / 64 * 64;
      if (total >= cost[to]) continue;
      cost[to] = (Level)total;
      matte->kind[to] = KIND_VEIL;
      if (!queued[to]) queue[(head + count++) % area] = to;
      queued[to] = true;
    }
  }
}

// A gap too narrow to show bare backdrop is a thin dip towards it, between parts without its tint.
static void find_gaps(Matte *matte) {
  Level *banks = matte->scratch[0];
  plane_filter(&matte->planes, FILTER_GROW, 2, matte->cover, banks);
  plane_filter(&matte->planes, FILTER_SHRINK, 2, banks, banks);
  for (int y = 0; y < matte->window.height; y++) {
    for (int i = matte_row(matte, y), end = i + matte->window.width; i < end; i++) {
      if (matte->kind[i] != KIND_SOLID || matte->cover[i] > P(30, 0.55) * (float)min_int(banks[i], FULL) || banks[i] < P(31, 0.7) * FULL) continue;
      if (vec_largest(vec_of(matte->seen[i]) - vec_of(matte->behind[i])) < P(32, 90)) matte->kind[i] = KIND_VEIL;
    }
  }
}

// The rim reaches as far in as chroma bleeds, and on up a soft edge for as long as cover keeps rising.
static void find_rim(Matte *matte) {
  Level *near = matte->scratch[0], *kind = matte->kind, *cover = matte->cover;
  int width = matte->planes.width, count = 0;
  const int steps[4] = {-1, 1, -width, width};
  plane_filter(&matte->planes, FILTER_SHRINK, (int)P(33, 2), kind, near);
  for (int y = 0; y < matte->window.height; y++) {
    for (int i = matte_row(matte, y), end = i + matte->window.width; i < end; i++) {
      if (kind[i] != KIND_SOLID || near[i] == KIND_SOLID) continue;
      kind[i] = KIND_RIM;
      matte->list[count++] = i;
    }
  }
  for (int next = 0, layer = 0; layer < 6; layer++) {
    for (int end = count; next < end; next++) {
      int at = matte->list[next];
      int x = at % width - MATTE_PAD, y = at / width - MATTE_PAD;
      if (x < 0 || y < 0 || x >= matte->window.width || y >= matte->window.height) continue;
      for (int k = 0; k < 4; k++) {
        int to = at + steps[k], rise = (int)(FULL * P(34, 0.06));
        if (kind[to] != KIND_SOLID || cover[to] - cover[at] < rise || cover[at] - cover[at - steps[k]] < rise) continue;
        if (cover[to + steps[k]] - cover[to] < rise * P(35, 0.5) || cover[to] > FULL * P(36, 1.2)) continue;
        kind[to] = KIND_RIM;
        matte->list[count++] = to;
      }
    }
  }
}

void matte_sort(Matte *matte) {
  matte->blur = measure_blur(matte);
  find_clear(matte);
  Level *bare = matte->scratch[3];
  memcpy(bare, matte->kind, (size_t)matte->area * sizeof(Level));
  find_veils(matte);
  find_gaps(matte);
  for (int i = 0; i < matte->area; i++) if (bare[i] == KIND_CLEAR && matte->kind[i] == KIND_VEIL) matte->kind[i] = KIND_CLEAR;
  find_rim(matte);
}
