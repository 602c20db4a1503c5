// Tells bare backdrop, with its noise and a codec's marks on it, from the faintest parts of a figure.
#include "stages/key/matte.h"

// Codecs ring beside strong edges. Gives each pixel the cover that this could account for.
static void find_ringing(const Matte *matte, const Level *highest, const Level *smooth, Level *ringing) {
  const Level share = (Level)(20 * matte->blur); // of the edge's contrast, in 128ths
  plane_filter(&matte->planes, FILTER_SHRINK, 1, smooth, ringing);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level contrast = level_min(level_max((Level)(highest[i] - ringing[i] - PERCENT(5)), 0), PERCENT(32));
    ringing[i] = (Level)((Level)(contrast * share) >> 7);
  }
  plane_filter(&matte->planes, FILTER_GROW, 6, ringing, ringing);
}

// A pixel may be bare if it does not stand out from the noise, or hardly does while its surroundings do not.
static void find_bare(const Matte *matte, const Level *smooth, Level *restrict bare) {
  const Level *cover = matte->cover;
  Level *highest = matte->scratch[1], *ringing = matte->scratch[2];
  plane_filter(&matte->planes, FILTER_GROW, 1, smooth, highest);
  find_ringing(matte, highest, smooth, ringing);
  plane_filter(&matte->planes, FILTER_GROW, 3, highest, highest);
  float grain = min_float(matte->backdrop->noise / (float)tint_strength(matte->backdrop->shade), 0.2f);
  const Level noise = (Level)(FULL * (0.015f + 1.5f * grain + matte->tolerance));
  const Level speck = (Level)(FULL * (0.05f + 3 * grain)), haze = (Level)(FULL * (0.03f + 2 * grain));
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level limit = (Level)(noise + ringing[i]), quiet = (Level)((smooth[i] < limit) | (highest[i] < haze));
    bare[i] = (Level)((cover[i] < limit) | (quiet & (cover[i] < (Level)(limit + speck))));
  }
}

// Paint can come very near to the backdrop's colour, so only a close match is certain; and in footage, where
// single pixels match by chance, only one of 3x3.
void matte_find_clear(const Matte *matte, const Level *smooth, Level *bare) {
  find_bare(matte, smooth, bare);
  Level *restrict kind = matte->kind;
  const Level *distance = matte->distance;
  const Level close = (Level)(4 + 3 * matte->backdrop->noise + 255 * matte->tolerance);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    kind[i] = (Level)((bare[i] & (distance[i] <= close)) ? KIND_CLEAR : KIND_SOLID);
  if (matte->blur > 0) plane_filter(&matte->planes, FILTER_GROW, 1, kind, kind);
  matte_fill_padding(matte, kind, KIND_BEYOND);
}

// Lists the connected veil that holds `first`, and gives its area; or 0 if it is more than a blot.
static int gather_blot(const Matte *matte, int first, Level *unseen) {
  int area = 0, peak = 0, *blot = matte->list;
  blot[area++] = first;
  unseen[first] = false;
  for (int next = 0; next < area; next++) {
    peak = max_int(peak, matte->cover[blot[next]]);
    for (int side = 0; side < 4; side++) {
      int to = blot[next] + matte->steps[side];
      if (matte->kind[to] == KIND_SOLID) peak = FULL;
      if (unseen[to]) blot[area++] = to;
      unseen[to] = false;
    }
  }
  return area <= 200 && (float)peak < PERCENT(25) * matte->blur ? area : 0;
}

void matte_clear_blots(const Matte *matte) {
  Level *restrict unseen = matte->scratch[0], *kind = matte->kind;
  int *veils = (int *)matte->scratch[1];
  for (int i = 0, area = matte->planes.area; i < area; i++) unseen[i] = (Level)(kind[i] == KIND_VEIL);
  for (int i = 0, count = plane_list(&matte->planes, unseen, veils); i < count; i++) {
    int area = unseen[veils[i]] ? gather_blot(matte, veils[i], unseen) : 0;
    for (int j = 0; j < area; j++) kind[matte->list[j]] = KIND_CLEAR;
  }
}
