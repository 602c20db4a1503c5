// Judges the patches that have a screen's tint and were left as paint. One may be a gap that the generator
// shaded or the codec stained, or glass, which has a sharp edge and so was not taken for smoke.
#include "stages/key/patch.h"

enum {
  SAMPLES = 1024, // of a patch's pixels tell as much as all of them
  BROAD = 5,      // pixels; no stain is so wide
};

// The part of a patch that shows most backdrop, and what lies round the patch.
typedef struct {
  Vec color, behind; // luma and chroma, less the backdrop's; and the backdrop's own
  float cover;
  float uneven; // how much more cover the inside of the patch has
  Vec banks;    // likewise
  float tinted; // the share of the banks that is tinted paint too
  float edge;   // levels of luma between it and its banks
  float width;  // in pixels, of a band with its area and border
  float open;   // the share of the border that lies by the backdrop
} Core;

static int cover_below(const Matte *matte, const Patch *patch, int percent) {
  int counts[FULL / 8] = {0}, total = 0, bin = 0;
  for (int i = 0; i < patch->area; i += patch_stride(patch, SAMPLES), total++)
    counts[clamp_int(matte->cover[patch->pixels[i]], 0, FULL - 1) / 8]++;
  for (int seen = counts[0]; 100 * seen < percent * total; seen += counts[bin]) bin++;
  return 8 * bin + 7;
}

static Core measure_core(const Matte *matte, const Patch *patch, const Level *inside) {
  Core core = {.behind = yuv_of(vec_of(matte->behind[patch->middle]))};
  int thinnest = cover_below(matte, patch, 30);
  float count = 0, border = 0, banks = 1e-3f, inner = 1e-3f,
        sampled = 1 / (float)patch_stride(patch, SAMPLES);
  for (int i = 0; i < patch->area; i += patch_stride(patch, SAMPLES)) {
    int at = patch->pixels[i];
    if (matte->cover[at] <= thinnest) {
      core.color += matte_difference(matte, at);
      core.cover += (float)matte->cover[at] / FULL;
      count++;
    }
    int down = 2 * matte->planes.width;
    if (inside[at - 2] && inside[at + 2] && inside[at - down] && inside[at + down]) {
      core.uneven += (float)matte->cover[at] / FULL;
      inner++;
    }
    for (int side = 0; side < 4; side++) {
      int step = matte->steps[side], bank = at + 3 * step;
      if (inside[at + step]) continue;
      border++;
      float luma = matte_difference(matte, at - step)[0];
      core.edge += max_float(fabsf(matte_difference(matte, at + step)[0] - luma),
                             fabsf(matte_difference(matte, at + 2 * step)[0] - luma));
      core.open += matte->kind[bank] < KIND_SOLID;
      if (matte->kind[bank] != KIND_SOLID || inside[bank]) continue;
      core.banks += matte_difference(matte, bank);
      core.tinted += matte->purity[bank] < PERCENT(80);
      banks++;
    }
  }
  return (Core){core.color / count,
                core.behind,
                core.cover / count,
                core.uneven / inner - core.cover / count,
                core.banks / banks,
                core.tinted / banks,
                core.edge / max_float(border, 1),
                2 * (float)patch->area * sampled / max_float(border, 1),
                core.open / max_float(border, 1)};
}

// How far a colour lies from every mix of the backdrop with another, in levels.
static float off_mix(const Matte *matte, Vec color, Vec other) {
  const Vec weight = {1 - 0.4f * matte->blur, 1, 1};
  return vec_length((color - other * clamp_float(vec_share(color * weight, other * weight), 0, 1)) * weight);
}

// A gap is mostly backdrop, mixed only with its banks or with shade. A narrow one has more of both, and
// codecs and generators stain it; but near to tinted paint, a narrow patch is likelier more of that.
static float gap_evidence(const Matte *matte, const Core *core, bool near_paint) {
  Vec dark = -core->behind;
  float off = min_float(off_mix(matte, core->color, dark), off_mix(matte, core->color, core->banks));
  off = min_float(off, off_mix(matte, core->color, (dark + core->banks) / 2));
  float narrow = near_paint ? 0 : ramp(core->width, BROAD + 1, 2);
  float opposite = ramp(vec_share(core->banks, core->behind * (Vec){0, 1, 1}), -1, -1.2f);
  float allowed = 5 + narrow * (14 * matte->blur + 30 * opposite + 20 * core->open);
  float evidence = 3 - 6 * ramp(core->cover, 0.12f + 0.25f * narrow, 0.3f + 0.6f * narrow) -
                   4 * ramp(off, allowed, 2 * allowed + 4) -
                   5 * ramp(core->tinted, 0.15f + 0.3f * narrow, 0.6f + 0.4f * narrow) -
                   4 * ramp(core->uneven, 0.03f, 0.08f) -
                   3 * ramp(core->edge, 16, 8) * ramp(core->open, 0.2f, 0);
  return evidence;
}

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
  int median = cover_below(matte, patch, 50), count = 0, total = 0;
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
static float thinning_evidence(const Matte *matte, const Patch *patch, const Core *core) {
  int dense = cover_below(matte, patch, 70), core_level = (int)(core->cover * FULL), level = 0, total = 0;
  Vec color = {0};
  for (int i = 0; i < patch->area; i += patch_stride(patch, SAMPLES), total++) {
    level +=
        abs(matte->cover[patch->pixels[i]] - core_level) < PERCENT(15) && is_level(matte, patch->pixels[i]);
    if (matte->cover[patch->pixels[i]] >= dense - 8) color += matte_difference(matte, patch->pixels[i]);
  }
  float span = (float)dense / FULL - core->cover, off = off_mix(matte, core->color, color);
  if (color[0] < 0) return -2;
  return 4 * ramp(core->cover, 0.45f, 0.25f) * ramp(span, 0.1f, 0.25f) * ramp(off, 20, 10) *
             ramp((float)level / (float)total, 0.1f, 0.25f) -
         2;
}

static bool is_seen_through(const Matte *matte, const Patch *patch, const Level *inside, bool near_paint) {
  enum { LARGE = 400 }; // pixels; a smaller patch holds too little evidence of glass
  Core core = measure_core(matte, patch, inside);
  float gap = gap_evidence(matte, &core, near_paint);
  if (patch->area >= LARGE && gap <= 0 && matte->settings->translucent == TRANSLUCENT_AUTO) {
    float glass = max_float(light_evidence(matte, patch), thinning_evidence(matte, patch, &core));
    if (patch_ask(matte, patch, TOPIC_GLASS, glass)) return true;
  }
  int suspects = 0;
  for (int i = 0; i < patch->area; i++) suspects += matte->cover[patch->pixels[i]] < PERCENT(35);
  return (suspects || gap > -2) && patch_is_gap(matte, patch, gap, suspects);
}

// The edge itself is tinted, and is left to the rim.
static void find_tinted(const Matte *matte, Level *restrict mask) {
  const Level *kind = matte->kind, *cover = matte->cover, *purity = matte->purity;
  plane_filter(&matte->planes, FILTER_SHRINK, 1, kind, mask);
  const Level pu = PERCENT(85), co = PERCENT(72);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    mask[i] = (Level)((kind[i] == KIND_SOLID) & (mask[i] == KIND_SOLID) & (purity[i] < pu) & (cover[i] < co));
}

// First the patches that are plainly paint show where the figure's palette has the backdrop's hue.
void matte_judge_tinted(const Matte *matte) {
  enum { PAINTED = 24, NEAR = 40 }; // an area and a distance in pixels
  Level *mask = matte->scratch[0], *restrict paint = matte->scratch[1], *inside = matte->scratch[2];
  find_tinted(matte, mask);
  if (patch_next(matte, mask, 0) < 0) return;
  for (int i = 0, area = matte->planes.area; i < area; i++) inside[i] = paint[i] = 0;
  int listed = 0, painted = 0;
  for (int at = 0; (at = patch_next(matte, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list + listed);
    listed += patch.area;
    patch_fill(&patch, inside, 1);
    Core core = patch.area < PAINTED ? (Core){0} : measure_core(matte, &patch, inside);
    if (patch.area >= PAINTED && gap_evidence(matte, &core, false) < -0.5f) {
      patch_fill(&patch, paint, 1);
      painted++;
    }
  }
  if (painted) plane_filter(&matte->planes, FILTER_GROW, 64, paint, paint);
  for (int i = 0; i < listed; i++) mask[matte->list[i]] = 1;
  int through = 0;
  for (int at = 0; (at = patch_next(matte, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list + through);
    if (is_seen_through(matte, &patch, inside, paint[patch.middle])) through += patch.area;
  }
  for (int i = 0; i < through; i++) matte->kind[matte->list[i]] = KIND_VEIL;
}
