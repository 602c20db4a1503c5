// Judges the patches that have a screen's tint and were left as paint. One may be a gap that the generator
// shaded or the codec stained, or glass, which has a sharp edge and so was not taken for smoke.
#include "stages/key/glass.h"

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

static Core measure_core(const Matte *matte, const Patch *patch, const Level *inside) {
  Core core = {.behind = yuv_of(vec_of(matte->behind[patch->middle]))};
  int thinnest = patch_cover_below(matte, patch, 30);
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

// A gap is mostly backdrop, mixed only with its banks or with shade. A narrow one has more of both, and
// codecs and generators stain it; but near to tinted paint, a narrow patch is likelier more of that.
static float gap_evidence(const Matte *matte, const Core *core, bool near_paint) {
  Vec dark = -core->behind;
  float off =
      min_float(matte_off_mix(matte, core->color, dark), matte_off_mix(matte, core->color, core->banks));
  off = min_float(off, matte_off_mix(matte, core->color, (dark + core->banks) / 2));
  float narrow = near_paint ? 0 : ramp(core->width, BROAD + 1, 2);
  // No paint of the screen's hue is likely amid its opposite, as magenta amid leaves.
  float opposite = ramp(vec_share(core->banks, core->behind * (Vec){0, 1, 1}), -0.96f, -1.08f);
  float allowed = 5 + narrow * (10 + 4 * matte->blur + 50 * opposite + 20 * core->open);
  float evidence = 3 - 6 * ramp(core->cover, 0.12f + 0.25f * narrow, 0.3f + 0.6f * (1 + opposite) * narrow);
  evidence -= 4 * ramp(off, allowed, 2 * allowed + 4);
  evidence -= 5 * ramp(core->tinted, 0.15f + 0.3f * narrow, 0.6f + 0.4f * narrow);
  evidence -= 4 * (1 - narrow * opposite) * ramp(core->uneven, 0.03f, 0.08f);
  // With no edge in luma, it is chroma that the codec has smeared over paint.
  return evidence - 3 * matte->blur * ramp(core->edge, 16, 8) * ramp(core->open, 0.2f, 0);
}

typedef enum { PAINT, GAP, GLASS } Verdict;

static Verdict judge(const Matte *matte, const Patch *patch, const Level *inside, bool near_paint) {
  enum { LARGE = 400 }; // pixels; a smaller patch holds too little evidence of glass
  Core core = measure_core(matte, patch, inside);
  float gap = gap_evidence(matte, &core, near_paint);
  bool may_be_glass = patch->area >= LARGE && gap <= 0 && matte->settings->translucent == TRANSLUCENT_AUTO;
  if (may_be_glass && patch_ask(matte, patch, TOPIC_GLASS, glass_evidence(matte, patch))) return GLASS;
  int alike = 0;
  for (int i = 0; i < patch->area; i++) alike += matte->cover[patch->pixels[i]] < PERCENT(35);
  return (alike || gap > -2) && patch_is_gap(matte, patch, gap, alike, true) ? GAP : PAINT;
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
  enum { PAINTED = 24, NEAR = 64 }; // an area and a distance in pixels
  Level *mask = matte->scratch[0], *restrict paint = matte->scratch[1], *inside = matte->scratch[2];
  find_tinted(matte, mask);
  if (plane_next(&matte->planes, mask, 0) < 0) return;
  for (int i = 0, area = matte->planes.area; i < area; i++) inside[i] = paint[i] = 0;
  int listed = 0, painted = 0;
  for (int at = 0; (at = plane_next(&matte->planes, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list + listed);
    listed += patch.area;
    patch_fill(&patch, inside, 1);
    Core core = patch.area < PAINTED ? (Core){0} : measure_core(matte, &patch, inside);
    if ((core.width >= 3 || core.tinted > 0.3f) && gap_evidence(matte, &core, false) < -0.5f) {
      patch_fill(&patch, paint, 1);
      painted++;
    }
  }
  if (painted) plane_filter(&matte->planes, FILTER_GROW, NEAR, paint, paint);
  for (int i = 0; i < listed; i++) mask[matte->list[i]] = 1;
  int through = 0;
  bool glass = false;
  for (int at = 0; (at = plane_next(&matte->planes, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list + through);
    Verdict verdict = judge(matte, &patch, inside, paint[patch.middle]);
    if (verdict != PAINT) through += patch.area;
    if (verdict == GLASS) patch_fill(&patch, inside, GLASS);
    glass |= verdict == GLASS;
  }
  for (int i = 0; i < through; i++) matte->kind[matte->list[i]] = KIND_VEIL;
  if (!glass) return;
  for (int i = 0, area = matte->planes.area; i < area; i++) mask[i] = (Level)(inside[i] == GLASS);
  glass_extend(matte, mask);
}
