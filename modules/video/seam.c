#include "video/seam.h"

#include <math.h>

// What passes unseen even in a tile that stands still: a codec's noise, in levels, and this part of the pace.
#define NOISE 1.0f
#define MASKED 0.25f

// The pace is the mean step of the liveliest tile, over this many frames on either side.
enum { NEARBY = 6 };

static float pace_at(Spot spot) {
  int first = max_int(spot.frame - NEARBY, 0), end = min_int(spot.frame + NEARBY, spot.clip->count - 1);
  float sum = 0;
  for (int frame = first; frame < end; frame++) sum += spot.clip->peaks[frame];
  return end > first ? sum / (float)(end - first) : 0;
}

static float unseen_at(Spot a, Spot b) {
  return NOISE + MASKED * (pace_at(a) + pace_at(b)) / 2;
}

static float larger(float a, float b) {
  return a > b ? a : b;
}

// The larger of the steps on either side, since drawn animation holds each picture for two frames.
static float step_at(Spot spot, int tile) {
  return larger(likeness_step(spot.clip, spot.frame - 1, tile), likeness_step(spot.clip, spot.frame, tile));
}

Seam seam_between(Spot a, Spot b) {
  float unseen = unseen_at(a, b);
  int before = a.frame > 0 && b.frame > 0 ? -1 : 0;
  int after = a.frame + 1 < a.clip->count && b.frame + 1 < b.clip->count ? 1 : 0;
  // Two clips may also differ where neither moves.
  int count = a.clip == b.clip ? a.clip->moving_count : a.clip->columns * a.clip->rows;
  Seam worst = {0, unseen};
  for (int i = 0; i < count; i++) {
    int tile = a.clip == b.clip ? a.clip->moving[i] : i;
    float jump = 0, here = step_at(a, tile), there = step_at(b, tile);
    for (int offset = before; offset <= after; offset++)
      jump = larger(jump, likeness_tile_distance(a.clip, a.frame + offset, b.clip, b.frame + offset, tile));
    worst = seam_worse(worst, (Seam){jump, unseen + (here < there ? here : there)});
  }
  return worst;
}

// How far the distance over `lag` frames, across the seam, lies outside the range of those beside it.
static float surprise(const Likeness *clip, int lag, int tile) {
  int last = clip->count - 1;
  float across = 0, low = INFINITY, high = 0;
  for (int i = 0; i < lag; i++)
    across += likeness_tile_distance(clip, last - i, clip, lag - 1 - i, tile) / (float)lag;
  for (int i = 0; i < 2 && i + lag <= last; i++) {
    float start = likeness_tile_distance(clip, i, clip, i + lag, tile);
    float end = likeness_tile_distance(clip, last - i, clip, last - i - lag, tile);
    low = fminf(low, fminf(start, end));
    high = larger(high, larger(start, end));
  }
  return larger(across - high, low - across);
}

// The largest step in the tile and in those round it, from which a fast part may be arriving.
static float step_nearby(Spot spot, int tile) {
  int columns = spot.clip->columns, column = tile % columns, row = tile / columns;
  float step = 0;
  for (int y = max_int(row - 1, 0); y <= min_int(row + 1, spot.clip->rows - 1); y++)
    for (int x = max_int(column - 1, 0); x <= min_int(column + 1, columns - 1); x++)
      step = larger(step, step_at(spot, y * columns + x));
  return step;
}

Seam seam_of_whole(const Likeness *clip) {
  float unseen = unseen_at((Spot){clip, 0}, (Spot){clip, clip->count - 1});
  Seam worst = {0, unseen};
  for (int i = 0; i < clip->moving_count; i++) {
    int tile = clip->moving[i];
    float step = fminf(step_nearby((Spot){clip, 1}, tile), step_nearby((Spot){clip, clip->count - 2}, tile));
    worst =
        seam_worse(worst, (Seam){larger(surprise(clip, 1, tile), surprise(clip, 2, tile)), unseen + step});
  }
  return worst;
}
