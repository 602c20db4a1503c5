// Shadows become part of the backdrop, also behind the edge of a figure that stands on one, so that the edge
// is unmixed from what really lay there. To keep them, they are put back under the keyed figure.
#include "stages/key/matte.h"

bool matte_is_shady(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  float light = vec_share(seen, behind), depth = vec_largest(seen - behind);
  // Shadows take a little colour from the sky, or from the artist.
  return light < 1.02f &&
         vec_largest(seen - light * behind) < matte_noise(matte) + 2 + 3 * matte->blur + 0.2f * depth;
}

// Beside the figure a shadow is mixed with it, so there its colour is taken from a little way off.
void matte_lift_shadows(Matte *matte, Level *shadow) {
  enum {
    MIXED = 2,
    FAINT = 3,
    BEHIND = MIXED + 5
  }; // pixels: by the figure, round the shadow, and into the figure
  Level *restrict near = matte->scratch[1], *restrict depth = matte->scratch[2], *restrict kind = matte->kind;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) near[i] = (Level)((kind[i] == KIND_SOLID) & !shadow[i]);
  plane_filter(&matte->planes, FILTER_GROW, MIXED, near, near);
  plane_filter(&matte->planes, FILTER_GROW, FAINT, shadow, depth);
  for (int i = 0; i < area; i++) {
    depth[i] = (Level)(depth[i] & !near[i] & (shadow[i] | (kind[i] == KIND_CLEAR)));
    kind[i] = (Level)(depth[i] ? KIND_CLEAR : shadow[i] ? KIND_SOLID : kind[i]);
  }
  int count = plane_list(&matte->planes, depth, matte->list);
  for (int i = 0; i < count; i++) matte->behind[matte->list[i]] = matte->seen[matte->list[i]];
  for (int next = 0; next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4 && depth[from] <= BEHIND; side++) {
      int to = from + matte->steps[side];
      if (depth[to] || kind[to] != KIND_SOLID) continue;
      depth[to] = (Level)(depth[from] + 1);
      matte->behind[to] = matte->behind[from];
      matte->list[count++] = to;
    }
  }
  matte->shaded_from = area;
  for (int i = 0; i < count; i++) {
    matte->shaded_from = min_int(matte->shaded_from, matte->list[i]);
    matte->shaded_to = max_int(matte->shaded_to, matte->list[i] + 1);
  }
}

void matte_restore_shadows(const Matte *matte) {
  if (matte->settings->shadow == SHADOW_DROP) return;
  Rect window = matte->window;
  Pixel *field = (Pixel *)matte->scratch[0];
  float grain =
      (1 + matte->backdrop->noise) / (yuv_of(vec_of(matte->backdrop->shade))[0] + 1) + matte->tolerance;
  for (int y = 0; y < window.height; y++) {
    if (matte_row(matte, y + 1) < matte->shaded_from || matte_row(matte, y) >= matte->shaded_to) continue;
    backdrop_row(matte->backdrop, window.x, window.y + y, window.width, field);
    for (int x = 0, at = matte_row(matte, y); x < window.width; x++, at++) {
      if (matte->behind[at] == field[x]) continue;
      float depth = 1 - yuv_of(vec_of(matte->behind[at]))[0] / (yuv_of(vec_of(field[x]))[0] + 1e-3f);
      float alpha = min_float(depth, 2 * (depth - grain));
      if (alpha > 0) matte->seen[at] = pixel_over(matte->seen[at], (Vec){0}, alpha);
    }
  }
}
