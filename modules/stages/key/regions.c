// Sorts pixels into kinds, from the outside in: the backdrop and the gaps in which it shows, the veils that
// spread from there, and the rim of what is left.
#include "stages/key/matte.h"

// Marks what could be bare backdrop: neither the pixel nor its surroundings stand out from the noise.
// Codecs ring beside strong edges, so more is forgiven there. `smooth` gets the blurred cover.
static void find_bare(const Matte *matte, Level *restrict smooth, Level *restrict bare) {
  const Level *cover = matte->cover;
  Level *strongest = matte->scratch[1];
  plane_filter(&matte->planes, FILTER_BLUR, 2, cover, smooth);
  Level *edges = matte->scratch[2];
  plane_filter(&matte->planes, FILTER_GROW, 1, smooth, strongest);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, smooth, edges);
  const Level gentle = (Level)(FULL * P(84, 0.05)), sharp = (Level)(FULL * P(85, 0.32));
  for (int i = 0, area = matte->planes.area; i < area; i++) edges[i] = level_min(level_max((Level)(strongest[i] - edges[i] - gentle), 0), sharp);
  plane_filter(&matte->planes, FILTER_GROW, 6, edges, edges);
  plane_filter(&matte->planes, FILTER_GROW, 3, strongest, strongest);
  Pixel shade = matte->backdrop->shade;
  float grain = min_float(matte->backdrop->noise / (float)tint_strength(shade), 0.2f);
  Level base = (Level)(FULL * (P(10, 0.015) + P(11, 1.5) * grain + matte->tolerance));
  Level lone = (Level)(FULL * (P(12, 0.05) + P(13, 3) * grain));
  Level faintest = (Level)(FULL * (P(15, 0.03) + P(16, 2) * grain));
  Level ringing = (Level)(128 * P(14, 0.16) * matte->blur);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level limit = (Level)(base + ((Level)(edges[i] * ringing) >> 7));
    Level quiet = (Level)((smooth[i] < limit) | (strongest[i] < faintest));
    bare[i] = (Level)((cover[i] < limit) | (quiet & (cover[i] < (Level)(limit + lone))));
  }
}

static void mark_padding(const Matte *matte) {
  int width = matte->planes.width, edge = MATTE_PAD * width + MATTE_PAD;
  for (int i = 0; i < edge; i++) matte->kind[i] = matte->kind[matte->planes.area - 1 - i] = KIND_BEYOND;
  for (int y = 1; y < matte->window.height; y++)
    for (int i = 1; i <= 2 * MATTE_PAD; i++) matte->kind[matte_row(matte, y) - i] = KIND_BEYOND;
}

// Paint can come very close to the backdrop's colour, so only a close match over some pixels is certain.
static void seed_clear(const Matte *matte, const Level *bare) {
  Level *restrict kind = matte->kind;
  const Level *distance = matte->distance;
  Level close = (Level)min_float(4 * (P(17, 4) + P(18, 3) * matte->backdrop->noise) + FULL * matte->tolerance, FULL);
  for (int i = 0, area = matte->planes.area; i < area; i++) kind[i] = bare[i] & (distance[i] <= close) ? KIND_CLEAR : KIND_SOLID;
  if (matte->blur > 0) plane_filter(&matte->planes, FILTER_GROW, 1, kind, kind);
  mark_padding(matte);
}

// Whether a pixel's colour lies on the way from the backdrop's to that of its surroundings.
static bool mixes_with_banks(const Matte *matte, int at) {
  Vec banks = {0}, seen = matte_difference(matte, at);
  for (int y = -2; y <= 2; y += 2)
    for (int x = -2; x <= 2; x += 2) banks += matte_difference(matte, at + y * matte->planes.width + x) / 9;
  const Vec weight = {0.28f, 1, 1}; // banks vary more in luma than in chroma
  seen *= weight;
  banks *= weight;
  return vec_length(seen - banks * clamp_float(vec_share(seen, banks), 0, 1.5f)) < P(32, 6) + P(38, 8) * matte->blur;
}

// Marks the tinted pixels that lie in a narrow trough between untinted banks, unless broad tinted paint
// nearby makes it likelier that they are paint too.
static void find_troughs(const Matte *matte, const Level *bare, Level *restrict trough) {
  const Level *purity = matte->purity, *distance = matte->distance;
  Level *paint = matte->scratch[1];
  const Level tinted = (Level)(FULL * P(31, 0.6)), painted = (Level)(FULL * P(80, 0.7)), apart = (Level)(4 * P(81, 26));
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) paint[i] = (Level)((purity[i] < painted) & (distance[i] > apart) & !bare[i]);
  plane_filter(&matte->planes, FILTER_SHRINK, matte->blur > 0.5f ? 2 : 1, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, (int)P(82, 8), paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 3, purity, trough);
  plane_filter(&matte->planes, FILTER_SHRINK, 2, trough, trough);
  const Level dip = (Level)(FULL * P(83, 0.2));
  for (int i = 0; i < area; i++) trough[i] = (Level)((trough[i] >= tinted) & (purity[i] < (Level)(trough[i] - dip)) & !paint[i]);
}

enum { GAP = 2 }; // a trough in which the backdrop shows

// A gap too narrow to show bare backdrop is a trough that would reach it if it were sharper.
static void seed_gaps(const Matte *matte, const Level *smooth, Level *trough) {
  int count = plane_list(&matte->planes, trough, matte->list);
  for (int i = 0; i < count; i++) {
    int at = matte->list[i], cover = matte->cover[at];
    if (matte->kind[at] != KIND_SOLID || (float)cover > FULL * P(28, 0.6)) continue;
    if ((float)cover < FULL * P(30, 0.1) + P(39, 1.2) * (float)(smooth[at] - cover) && mixes_with_banks(matte, at)) {
      matte->kind[at] = KIND_VEIL;
      trough[at] = GAP;
    }
  }
}

// Whether the cover goes on rising through `at` and the two pixels beyond: a soft or blurred edge.
static bool edge_goes_on(const Matte *matte, int at, int step) {
  const Level *cover = matte->cover + at;
  int rise = (int)(FULL * P(34, 0.022));
  if (cover[0] - cover[-step] < rise || cover[step] - cover[0] < rise ||
      (float)(cover[step + step] - cover[step]) < (float)rise * P(35, 0.5) || (float)cover[step] > FULL * P(36, 1.6))
    return false;
  Vec outer = matte_difference(matte, at - step), inner = matte_difference(matte, at + step + step);
  return vec_length(outer - inner * vec_share(outer, inner)) < P(89, 12) + P(90, 8) * matte->blur;
}

// The rim reaches as far in as chroma bleeds, then on up soft edges and along crevices.
static void find_rim(const Matte *matte, const Level *trough) {
  Level *restrict kind = matte->kind, *restrict near = matte->scratch[0];
  plane_filter(&matte->planes, FILTER_SHRINK, 2, kind, near);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    near[i] = (Level)((kind[i] == KIND_SOLID) & (near[i] < KIND_SOLID));
    kind[i] = near[i] ? KIND_RIM : kind[i];
  }
  int count = plane_list(&matte->planes, near, matte->list);
  for (int next = 0, layer = 0; layer < (int)P(33, 12); layer++) {
    for (int end = count; next < end; next++) {
      int at = matte->list[next];
      for (int side = 0; side < 4; side++) {
        int to = at + matte->steps[side];
        if (kind[to] != KIND_SOLID) continue;
        if (!edge_goes_on(matte, at, to - at) && !((trough[at] || trough[to]) && mixes_with_banks(matte, to))) continue;
        kind[to] = KIND_RIM;
        matte->list[count++] = to;
      }
    }
  }
}

// A codec leaves faint, small blots where the figure has been.
static void clear_blots(const Matte *matte) {
  Level *restrict unseen = matte->scratch[0], *kind = matte->kind;
  for (int i = 0, area = matte->planes.area; i < area; i++) unseen[i] = kind[i] == KIND_VEIL;
  int *firsts = (int *)matte->scratch[1], *blot = matte->list;
  for (int i = 0, count = plane_list(&matte->planes, unseen, firsts); i < count; i++) {
    if (!unseen[firsts[i]]) continue;
    int area = 1, peak = 0;
    blot[0] = firsts[i];
    unseen[blot[0]] = false;
    for (int next = 0; next < area; next++) {
      peak = max_int(peak, matte->cover[blot[next]]);
      for (int side = 0; side < 4; side++) {
        int to = blot[next] + matte->steps[side];
        if (kind[to] == KIND_SOLID) peak = FULL;
        if (unseen[to]) blot[area++] = to;
        unseen[to] = false;
      }
    }
    if ((float)peak >= FULL * P(87, 0.25) * matte->blur || (float)area > P(88, 200)) continue;
    for (int j = 0; j < area; j++) kind[blot[j]] = KIND_CLEAR;
  }
}

void matte_sort(Matte *matte) {
  Level *smooth = matte->scratch[0], *trough = matte->scratch[4], *restrict bare = matte->scratch[3];
  Level *kind = matte->kind;
  find_bare(matte, smooth, bare);
  seed_clear(matte, bare);
  find_troughs(matte, bare, trough);
  seed_gaps(matte, smooth, trough);
  matte_find_veils(matte);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level found = trough[i] == GAP ? KIND_VEIL : kind[i];
    kind[i] = bare[i] & (found == KIND_VEIL) ? KIND_CLEAR : found;
  }
  clear_blots(matte);
  find_rim(matte, trough);
}
