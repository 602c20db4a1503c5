// Drops the shadows. Each becomes the backdrop, also behind the edge of a figure that stands on it, so that
// the edge is unmixed from what really lay there.
#include "stages/key/matte.h"

bool matte_is_shady(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  float light = vec_share(seen, behind), depth = vec_largest(seen - behind);
  // Shadows take a little colour from the sky, or from the artist.
  return light < 1.02f &&
         vec_largest(seen - light * behind) < matte_noise(matte) + 2 + 3 * matte->blur + 0.2f * depth;
}

bool matte_drop_shadows(const Matte *matte) {
  enum { RIM = 3 }; // pixels
  if (matte->settings->shadow != SHADOW_DROP) return false;
  Level *restrict depth = matte->scratch[0], *restrict kind = matte->kind;
  int area = matte->planes.area, count = 0;
  for (int at = 0; at < area; at++) {
    depth[at] = (Level)(kind[at] == KIND_VEIL && matte_is_shady(matte, at));
    if (depth[at]) matte->list[count++] = at;
  }
  // Beside the figure a shadow is mixed with it, so the colour is taken from a little way off.
  Level *restrict near = matte->scratch[1];
  for (int i = 0; i < area; i++) near[i] = (Level)(kind[i] == KIND_SOLID);
  plane_filter(&matte->planes, FILTER_GROW, 2, near, near);
  int pure = 0;
  for (int i = 0; i < count; i++) {
    int at = matte->list[i];
    kind[at] = (Level)(near[at] ? KIND_SOLID : KIND_CLEAR);
    depth[at] = (Level)!near[at];
    if (near[at]) continue;
    matte->behind[at] = matte->seen[at];
    matte->list[pure++] = at;
  }
  for (int next = 0; next < pure; next++) {
    for (int side = 0, from = matte->list[next]; side < 4 && depth[from] <= RIM + 2; side++) {
      int to = from + matte->steps[side];
      if (depth[to] || kind[to] == KIND_CLEAR || kind[to] == KIND_BEYOND) continue;
      depth[to] = (Level)(depth[from] + 1);
      matte->behind[to] = matte->behind[from];
      matte->list[pure++] = to;
    }
  }
  return count > 0;
}
