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

void matte_restore_outline(const Matte *matte) {
  if (matte->style.outline == 0) return;
  Level *restrict least = matte->scratch[0], *restrict edge = matte->scratch[1],
                  *restrict ink = matte->scratch[2];
  Level *contrast = matte->distance;
  const Level *kind = matte->kind, dimmest = (Level)(3 * matte_noise(matte) + 4);
  int area = matte->planes.area;
  if (matte->blur > 0) plane_filter(&matte->planes, FILTER_BLUR, 1, contrast, contrast);
  plane_filter(&matte->planes, FILTER_GROW, 3, contrast, least);
  plane_filter(&matte->planes, FILTER_SHRINK, (int)matte->style.outline + 2, kind, edge);
  for (int i = 0; i < area; i++) {
    least[i] = level_max((Level)((Level)(9 * least[i]) >> 4), dimmest);
    ink[i] = (Level)((contrast[i] >= least[i]) & ((kind[i] == KIND_RIM) | (kind[i] == KIND_SOLID)));
    edge[i] = (Level)(ink[i] & (edge[i] < KIND_SOLID));
    ink[i] = (Level)(ink[i] * FULL);
  }
  for (int i = 0, count = plane_list(&matte->planes, edge, matte->list); i < count; i++)
    add_edge(matte, contrast, ink, matte->list[i], least[matte->list[i]]);
  for (int i = 0; i < area; i++) edge[i] = (Level)((ink[i] > 0) & (kind[i] < KIND_SOLID));
  for (int i = 0, count = plane_list(&matte->planes, edge, matte->list); i < count; i++) {
    int at = matte->list[i];
    matte->seen[at] = pixel_over(matte->seen[at], vec_of(matte->behind[at]), (float)ink[at] / FULL);
  }
}
