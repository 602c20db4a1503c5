#include "stages/key/glass.h"

enum { SAMPLES = 1024 }; // of a patch's pixels tell as much as all of them

static bool is_level(const Matte *matte, int at) {
  const Level *cover = matte->cover + at;
  ptrdiff_t down = 2 * (ptrdiff_t)matte->planes.width;
  return abs(cover[2] - cover[-2]) + abs(cover[down] - cover[-down]) < PERCENT(8);
}

// Where the backdrop's light is uneven, glass shows that at a part of its strength, and flat paint does not.
// All that has the patch's colour is heard, as the light differs most between parts that lie far apart.
static float light_evidence(const Matte *matte, const Patch *patch) {
  const float faintest = 0.8f; // levels by which the light must vary, to show through the rounding
  const int alike = 10;        // levels
  int median = patch_cover_below(matte, patch, 50), count = 0, total = 0;
  Vec color = {0}, light = vec_of(matte->backdrop->shade), unit = light / (vec_length(light) + 1);
  for (int i = 0; i < patch->area; i += patch_stride(patch, SAMPLES), total++) {
    int at = patch->pixels[i];
    if (abs(matte->cover[at] - median) > PERCENT(3) || !is_level(matte, at)) continue;
    color += vec_of(matte->seen[at]);
    count++;
  }
  if (4 * count < total) return -1;
  color /= (float)count;
  float n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  int stride = matte->planes.area / (8 * min_int(patch->area, 4 * SAMPLES)) | 1;
  for (int at = 0; at < matte->planes.area; at += stride) {
    if (matte->kind[at] != KIND_SOLID || abs(matte->cover[at] - median) > PERCENT(6)) continue;
    Vec difference = vec_of(matte->seen[at]) - color;
    if (vec_largest(difference) > alike || !is_level(matte, at)) continue;
    float behind = vec_dot(vec_of(matte->behind[at]) - light, unit), seen = vec_dot(difference, unit);
    n++, x += behind, y += seen, xx += behind * behind, xy += behind * seen, yy += seen * seen;
  }
  if (n < 16) return -1;
  xx -= x * x / n, xy -= x * y / n, yy -= y * y / n;
  if (xx < faintest * faintest * n) return -0.2f;
  float shown = xy / xx, expected = 1 - (float)median / FULL, fit = xy / sqrtf(xx * max_float(yy, 1));
  return 4 * min_float(ramp(fit, 0.1f, 0.5f), ramp(fabsf(shown - expected), 0.45f, 0.15f)) - 2;
}

// A hologram or a pane thins gently until it is nearly bare backdrop, along the line from one light colour.
// Paint would hardly aim so well, but its shading does run from black.
static float thinning_evidence(const Matte *matte, const Patch *patch) {
  int thin = patch_cover_below(matte, patch, 15), dense = patch_cover_below(matte, patch, 75), level = 0,
      total = 0;
  Vec thin_color = {0}, dense_color = {0}; // with their count as the fourth number
  for (int i = 0; i < patch->area; i += patch_stride(patch, SAMPLES), total++) {
    int at = patch->pixels[i];
    level += is_level(matte, at);
    if (matte->cover[at] <= thin) thin_color += matte_difference(matte, at) + (Vec){0, 0, 0, 1};
    if (matte->cover[at] >= dense - 8) dense_color += matte_difference(matte, at) + (Vec){0, 0, 0, 1};
  }
  if (dense_color[0] <= 0 || thin_color[3] == 0) return -2;
  float off = matte_off_mix(matte, thin_color / thin_color[3], dense_color / dense_color[3]);
  float thins =
      min_float(ramp((float)thin / FULL, 0.52f, 0.32f), ramp((float)(dense - thin) / FULL, 0.08f, 0.2f));
  return 4 * min_float(thins, min_float(ramp(off, 16, 8), ramp((float)level / (float)total, 0.1f, 0.25f))) -
         2;
}

float glass_evidence(const Matte *matte, const Patch *patch) {
  return max_float(light_evidence(matte, patch), thinning_evidence(matte, patch));
}

void glass_extend(const Matte *matte, const Level *glass) {
  const float alike = 20; // levels
  int count = plane_list(&matte->planes, glass, matte->list);
  Vec color = {0};
  for (int i = 0; i < count; i++) color += matte_difference(matte, matte->list[i]);
  for (int next = 0; next < count; next++) {
    for (int side = 0; side < 4; side++) {
      int to = matte->list[next] + matte->steps[side];
      if (matte->kind[to] != KIND_SOLID || matte->cover[to] >= FULL) continue;
      Vec seen = matte_difference(matte, to);
      if (vec_length(seen - color * vec_share(seen, color)) > alike) continue;
      matte->kind[to] = KIND_VEIL;
      matte->list[count++] = to;
    }
  }
}
