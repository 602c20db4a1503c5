// Gives back an outline that has the backdrop's own colour. Nothing shows where it ends, so it is taken to
// follow the edge of the paint at an even width.
#include "stages/key/matte.h"

// Inks a disc round a point near a pixel, where the figure is not solid.
static void add_disc(const Matte *matte, Level *ink, int at, float x, float y) {
  float radius = matte->style.outline + 0.5f;
  int width = matte->planes.width, column = at % width, row = at / width;
  int left = max_int((int)(x - radius), -column), right = min_int((int)(x + radius), width - 1 - column);
  int bottom = min_int((int)(y + radius), matte->planes.height - 1 - row);
  for (int v = max_int((int)(y - radius), -row); v <= bottom; v++) {
    for (int u = left, there = at + v * width + left; u <= right; u++, there++) {
      if (ink[there] == FULL) continue;
      float across = (float)u - x, down = (float)v - y;
      ink[there] =
          level_max(ink[there], (Level)(FULL * min_float(radius - sqrtf(across * across + down * down), 1)));
    }
  }
}

// The edge lies between two pixels, where the contrast falls below `least`.
static void add_edge(const Matte *matte, const Level *contrast, Level *ink, int at, int least) {
  for (int side = 0; side < 4; side++) {
    int beyond = contrast[at + matte->steps[side]];
    if (beyond >= least) continue;
    float way = (side % 2 ? 1.0f : -1.0f) * (float)(contrast[at] - least) / (float)(contrast[at] - beyond);
    add_disc(matte, ink, at, side < 2 ? way : 0, side < 2 ? 0 : way);
  }
}

// Gives each pixel the share of it that paint or the outline covers.
static void find_ink(const Matte *matte, const Level *contrast, const Level *near, Level dimmest,
                     Level *restrict ink) {
  Level *restrict least = matte->scratch[0], *restrict edge = matte->scratch[1];
  const Level *kind = matte->kind;
  plane_filter(&matte->planes, FILTER_GROW, 3, contrast, least);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    least[i] = level_max((Level)((Level)(9 * least[i]) >> 4), dimmest);
    Level paint = (Level)((contrast[i] >= least[i]) & (kind[i] == KIND_SOLID));
    edge[i] = (Level)(paint & (near[i] == KIND_CLEAR));
    ink[i] = (Level)(paint * FULL);
  }
  for (int i = 0, count = plane_list(&matte->planes, edge, matte->list); i < count; i++)
    add_edge(matte, contrast, ink, matte->list[i], least[matte->list[i]]);
}

// Beyond the outline, what is still solid is a stain or more ink, and counts by its contrast.
void matte_draw_outline(const Matte *matte) {
  Level *ink = matte->scratch[2], *near = matte->scratch[3], *contrast = matte->distance, *kind = matte->kind;
  const float dimmest = 3 * matte_noise(matte) + 4; // levels, of paint
  int area = matte->planes.area;
  if (matte->blur > 0) plane_filter(&matte->planes, FILTER_BLUR, 1, contrast, contrast);
  plane_filter(&matte->planes, FILTER_SHRINK, (int)matte->style.outline + 3, kind, near);
  find_ink(matte, contrast, near, (Level)dimmest, ink);
  for (int i = 0; i < area; i++) {
    Level outer = (Level)((kind[i] == KIND_CLEAR) & (ink[i] > 0)),
          dim = (Level)((kind[i] == KIND_SOLID) & (near[i] == KIND_CLEAR) & (ink[i] < FULL));
    near[i] = (Level)(outer | dim);
  }
  int count = plane_list(&matte->planes, near, matte->list), row = matte->planes.width;
  for (int i = 0; i < count; i++) {
    int at = matte->list[i];
    if (kind[at] == KIND_SOLID)
      ink[at] = level_max(ink[at], (Level)(FULL * ramp(contrast[at], 0.7f * dimmest, 1.5f * dimmest)));
  }
  for (int i = 0; i < count; i++) {
    int at = matte->list[i];
    // Two outlines that all but meet leave no pinhole.
    Level between = level_max(level_min(ink[at - 1], ink[at + 1]), level_min(ink[at - row], ink[at + row]));
    int alpha = (level_max(ink[at], between) * pixel_alpha(matte->seen[at]) + FULL / 2) / FULL;
    matte->seen[at] = alpha ? vec_pixel(vec_of(matte->seen[at]), alpha) : 0;
    kind[at] = KIND_SOLID;
  }
}
