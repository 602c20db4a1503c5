// Sorts pixels into kinds, from the outside in: the backdrop and the gaps in which it shows, the veils that
// spread from there, and the rim of what is left.
#include "stages/key/matte.h"

// Whether a pixel's colour lies on the way from the backdrop's to that of its surroundings.
static bool mixes_with_banks(const Matte *matte, int at) {
  const Vec weight = {0.28f, 1, 1}; // banks vary more in luma than in chroma
  Vec banks = {0}, seen = matte_difference(matte, at) * weight;
  for (int y = -2; y <= 2; y += 2)
    for (int x = -2; x <= 2; x += 2) banks += matte_difference(matte, at + y * matte->planes.width + x) / 9;
  banks *= weight;
  return vec_length(seen - banks * clamp_float(vec_share(seen, banks), 0, 1.5f)) < 6 + 8 * matte->blur;
}

// Marks the surroundings of broad tinted paint, where a tinted speck is likelier paint than a gap.
static void find_paint(const Matte *matte, const Level *bare, Level *restrict paint) {
  const Level *purity = matte->purity, *distance = matte->distance;
  for (int i = 0, area = matte->planes.area; i < area; i++)
    paint[i] = (Level)((purity[i] < PERCENT(70)) & (distance[i] > 26) & !bare[i]);
  plane_filter(&matte->planes, FILTER_SHRINK, matte->blur > 0.5f ? 2 : 1, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 8, paint, paint);
}

enum { TROUGH = 1, GAP }; // a gap is a trough in which the backdrop shows

// Marks the tinted pixels that lie in a narrow trough between purer banks.
static void find_troughs(const Matte *matte, const Level *bare, Level *restrict trough) {
  const Level *purity = matte->purity;
  Level *paint = matte->scratch[1], *banks = matte->scratch[2];
  find_paint(matte, bare, paint);
  plane_filter(&matte->planes, FILTER_GROW, 3, purity, banks);
  plane_filter(&matte->planes, FILTER_SHRINK, 2, banks, banks);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    trough[i] =
        (Level)((banks[i] >= PERCENT(60)) & (purity[i] < (Level)(banks[i] - PERCENT(20))) & !paint[i]);
}

// A gap too narrow to show bare backdrop is a trough that would reach it if it were sharper.
static void seed_gaps(const Matte *matte, const Level *smooth, Level *trough) {
  for (int i = 0, count = plane_list(&matte->planes, trough, matte->list); i < count; i++) {
    int at = matte->list[i], cover = matte->cover[at], sharpened = cover - (smooth[at] - cover) * 6 / 5;
    if (matte->kind[at] != KIND_SOLID || cover > PERCENT(60) || sharpened >= PERCENT(10)) continue;
    if (!mixes_with_banks(matte, at)) continue;
    matte->kind[at] = KIND_VEIL;
    trough[at] = GAP;
  }
}

// A gap stays open whatever was made of the veil round it, and a veil that looks bare is clear.
static void settle_veils(const Matte *matte, const Level *bare, const Level *trough) {
  Level *restrict kind = matte->kind;
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level found = kind[i];
    if (trough[i] == GAP) found = KIND_VEIL;
    if (bare[i] & (found == KIND_VEIL)) found = KIND_CLEAR;
    kind[i] = found;
  }
}

// Whether the cover goes on rising towards one colour, through `at` and the two pixels beyond it: a soft or
// blurred edge.
static bool edge_goes_on(const Matte *matte, int at, int step) {
  const Level *cover = matte->cover + at, rise = PERCENT(2.2);
  if (cover[0] - cover[-step] < rise || cover[step] - cover[0] < rise) return false;
  if (cover[step + step] - cover[step] < rise / 2 || cover[step] > PERCENT(160)) return false;
  Vec outer = matte_difference(matte, at - step), inner = matte_difference(matte, at + step + step);
  return vec_length(outer - inner * vec_share(outer, inner)) < 12 + 8 * matte->blur;
}

// The rim reaches as far in as chroma bleeds, then on up soft edges and along crevices.
static void find_rim(const Matte *matte, const Level *trough) {
  enum { BLEED = 2, FARTHER = 12 }; // pixels
  Level *restrict kind = matte->kind, *near = matte->scratch[0];
  plane_filter(&matte->planes, FILTER_SHRINK, BLEED, kind, near);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    near[i] = (Level)((kind[i] == KIND_SOLID) & (near[i] < KIND_SOLID));
  int count = plane_list(&matte->planes, near, matte->list);
  for (int i = 0; i < count; i++) kind[matte->list[i]] = KIND_RIM;
  for (int next = 0, layer = 0; layer < FARTHER; layer++) {
    for (int end = count; next < end; next++) {
      for (int side = 0, at = matte->list[next]; side < 4; side++) {
        int to = at + matte->steps[side];
        if (kind[to] != KIND_SOLID) continue;
        bool crevice = (trough[at] || trough[to]) && mixes_with_banks(matte, to);
        if (!crevice && !edge_goes_on(matte, at, to - at)) continue;
        kind[to] = KIND_RIM;
        matte->list[count++] = to;
      }
    }
  }
}

static void drop_shadows(Matte *matte) {
  Level *shadow = matte->scratch[0];
  for (int at = 0; at < matte->planes.area; at++)
    shadow[at] = (Level)(matte->kind[at] == KIND_VEIL && matte_is_shady(matte, at));
  matte_lift_shadows(matte, shadow);
  matte_measure_cover(matte);
}

void matte_sort_screen(Matte *matte) {
  Level *smooth = matte->scratch[0], *bare = matte->scratch[3], *trough = matte->scratch[4];
  plane_filter(&matte->planes, FILTER_BLUR, 2, matte->cover, smooth);
  matte_find_clear(matte, smooth, bare);
  find_troughs(matte, bare, trough);
  seed_gaps(matte, smooth, trough);
  matte_find_veils(matte);
  settle_veils(matte, bare, trough);
  matte_clear_blots(matte);
  matte_judge_tinted(matte);
  matte_protect(matte);
  if (matte->settings->shadow == SHADOW_DROP) drop_shadows(matte);
  find_rim(matte, trough);
}
