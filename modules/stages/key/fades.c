// Finds what is seen through on a plain backdrop. Any paint could be a veil there, so it takes the shape of a
// whole patch to make one: a glow fades out all round, and a shadow only darkens, with no outline.
#include "stages/key/patch.h"

enum {
  DEEPEST = PERCENT(72), // the cover of a shadow; what is darker is ink
  GENTLE = 40,           // levels of contrast across three pixels, in a glow
  REACH = 8,             // pixels over which a soft border is still rising
};

static bool shadow_goes_on(const Matte *matte, const Level *range, int to) {
  (void)range;
  return matte->cover[to] <= DEEPEST && matte_is_shady(matte, to);
}

static bool glow_goes_on(const Matte *matte, const Level *range, int to) {
  return range[to] <= min_int(GENTLE, 8 + matte->distance[to] / 2);
}

typedef bool GoesOn(const Matte *matte, const Level *range, int to);

// A veil thickens from the backdrop inwards. Where it thins again by more than this, there was an outline.
static bool thins(int peak, int contrast, int noise) {
  return peak - contrast > noise + peak / 4;
}

// Marks the solid pixels that can be reached from the backdrop. Inlined, so that the test is too.
static inline void spread(const Matte *matte, const Level *range, GoesOn *goes_on, Level *restrict reached) {
  const Level *kind = matte->kind;
  int area = matte->planes.area, noise = (int)matte_noise(matte);
  for (int i = 0; i < area; i++) reached[i] = (Level)(kind[i] == KIND_SOLID);
  plane_filter(&matte->planes, FILTER_GROW, 1, reached, reached);
  for (int i = 0; i < area; i++) reached[i] = (Level)(reached[i] & (kind[i] == KIND_CLEAR));
  int shore = plane_list(&matte->planes, reached, matte->list);
  for (int next = 0, count = shore; next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4; side++) {
      int to = from + matte->steps[side];
      if (reached[to] || kind[to] != KIND_SOLID || !goes_on(matte, range, to) ||
          thins(reached[from], matte->distance[to], noise))
        continue;
      reached[to] = level_max(reached[from], matte->distance[to]);
      matte->list[count++] = to;
    }
  }
  for (int i = 0; i < area; i++) reached[i] = (Level)((reached[i] != 0) & (kind[i] == KIND_SOLID));
}

// Of the border that a patch has with the backdrop, or behind an outline.
typedef struct {
  int all, open;
  int soft;     // the contrast rises slowly and long
  int outlined; // it falls again at once
  int lined;    // not open: an edge lies between the patch and the backdrop
  float shady;  // the share of its pixels that only darken the backdrop
} Border;

static void add_open(const Matte *matte, const Level *inside, Border *border, int outside, int step) {
  const Level *contrast = matte->distance;
  int steepest = 0, highest = 0, fall = 0, noise = (int)matte_noise(matte);
  bool within = true;
  for (int depth = 0, at = outside + step; depth < REACH && matte->kind[at] != KIND_BEYOND;
       depth++, at += step) {
    within &= depth < 5 || inside[at];
    if (within) steepest = max_int(steepest, contrast[at] - contrast[at - step]);
    if (within) highest = max_int(highest, contrast[at]);
    if (depth < 5) fall = max_int(fall, highest - contrast[at]);
  }
  border->open++;
  border->soft += steepest <= max_int(min_int(highest / 4, 16) + noise / 2, noise + 1);
  border->outlined += fall > 2 * noise + highest / 5 && highest > 3 * fall / 2 + noise;
}

static Border measure_border(const Matte *matte, const Patch *patch, const Level *reached) {
  Border border = {0};
  int samples = 0;
  for (int i = 0; i < patch->area; i++) {
    for (int side = 0, at = patch->pixels[i]; side < 4; side++) {
      int step = matte->steps[side], to = at + step;
      if (reached[to] || matte->kind[to] == KIND_BEYOND) continue;
      border.all++;
      if (matte->kind[to] == KIND_CLEAR) {
        add_open(matte, reached, &border, to, -step);
        continue;
      }
      int edge = 0;
      for (int depth = 0; depth < 5 && matte->kind[to] == KIND_SOLID; depth++, to += step)
        edge = max_int(edge, matte->distance[to]);
      border.lined += matte->kind[to] == KIND_CLEAR && (float)edge > 4 * matte_noise(matte);
    }
  }
  for (int i = 0; i < patch->area; i += patch_stride(patch, 512), samples++)
    border.shady += matte_is_shady(matte, patch->pixels[i]);
  border.shady /= (float)samples;
  return border;
}

// A blurred outline fades out too, but is thin. What only darkens the backdrop is left to be judged as a
// shadow, unless it lies all round the figure, as smoke does.
static float glow_evidence(const Matte *matte, const Patch *patch, const Border *border) {
  float soft = (float)border->soft / (float)(border->open + border->lined + 1);
  float depth = (float)patch->area / (float)(border->open + 1); // in pixels
  float tall = (float)patch->box.height / (float)max_int(matte->window.height - 2 * MATTE_FRINGE, 1);
  float shadow = matte_is_dark(matte) ? 0 : ramp(border->shady, 0.85f, 0.97f) * ramp(tall, 0.7f, 0.5f);
  return 10 * (soft - 0.7f) - 4 * ramp(depth, 8, 4) - 3 * ramp((float)border->open, 100, 30) - 6 * shadow;
}

// From 0 to 1, how plainly a patch lies flat at the figure's feet.
static float on_floor(const Matte *matte, const Patch *patch) {
  float width = (float)patch->box.width, height = (float)matte->window.height;
  float top = (float)(matte->planes.height - MATTE_PAD - MATTE_FRINGE - patch->box.y) / height;
  float bottom = top - (float)patch->box.height / height; // both over the figure's lowest point
  float flat = ramp(width * width / (float)patch->area, 1.8f, 3.5f) * ramp(width / height, 0.02f, 0.1f);
  return flat * ramp(top, 0.55f, 0.4f) * ramp(bottom, 0.2f, 0.1f);
}

// A shadow with a sharp edge could be grey paint, unless it lies on the floor.
static float shadow_evidence(const Matte *matte, const Patch *patch, const Border *border) {
  float open = (float)(border->open + 1);
  float soft = ramp((float)border->soft / open, 0.3f, 0.8f) * ramp((float)patch->area / open, 3, 6);
  float evidence = 4 * max_float(soft, on_floor(matte, patch)) - 2;
  evidence -= 4 * ramp((float)border->outlined / open, 0.15f, 0.5f);
  return evidence - 3 * ramp((open - (float)border->lined) / (float)border->all, 0.3f, 0.05f);
}

// Leaves in `reached` the patches that are what the topic asks. Every edge is reached as far as its top, so
// only the wide parts count.
static bool judge(const Matte *matte, Level *reached, int topic,
                  float (*weigh)(const Matte *, const Patch *, const Border *)) {
  enum { NARROWEST = 2, SMALLEST = 48 }; // a radius and an area, in pixels
  Level *restrict wide = matte->scratch[1], *inside = matte->scratch[2];
  int area = matte->planes.area;
  plane_filter(&matte->planes, FILTER_SHRINK, NARROWEST, reached, wide);
  if (plane_next(&matte->planes, wide, 0) < 0) return false;
  bool any = false;
  plane_filter(&matte->planes, FILTER_GROW, 2 * NARROWEST, wide, wide);
  for (int i = 0; i < area; i++) {
    inside[i] = wide[i] = (Level)(wide[i] & reached[i]);
    reached[i] = 0;
  }
  for (int at = 0; (at = plane_next(&matte->planes, wide, at)) >= 0;) {
    Patch patch = patch_gather(matte, wide, at, matte->list);
    if (patch.area < SMALLEST) continue;
    Border border = measure_border(matte, &patch, inside);
    float evidence = weigh(matte, &patch, &border);
    if (matte->settings->translucent != TRANSLUCENT_ALL && !patch_ask(matte, &patch, topic, evidence))
      continue;
    patch_fill(&patch, reached, 1);
    any = true;
  }
  return any;
}

static bool is_outermost(const Matte *matte, int at) {
  bool outermost = false;
  for (int side = 0; side < 4; side++) outermost |= matte->kind[at + matte->steps[side]] == KIND_CLEAR;
  return outermost;
}

// Carries a glow on into its thin tips and mottled parts, and inwards for as long as it thickens.
static void extend_glows(const Matte *matte, const Level *range, const Level *glow) {
  enum { STEEP = 10, BUDGET = 3 * STEEP - 1 }; // a smooth step costs 1
  Level *restrict kind = matte->kind, *restrict left = matte->scratch[1], *restrict peak = matte->scratch[2];
  const Level *contrast = matte->distance;
  int noise = (int)matte_noise(matte);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    left[i] = (Level)(glow[i] * BUDGET);
    peak[i] = contrast[i];
    kind[i] = (Level)(glow[i] ? KIND_VEIL : kind[i]);
  }
  for (int next = 0, count = plane_list(&matte->planes, left, matte->list); next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4; side++) {
      int to = from + matte->steps[side];
      if (kind[to] != KIND_SOLID) continue;
      bool smooth = range[to] <= 3 * noise + contrast[to] / 4 && matte->cover[to] <= DEEPEST;
      bool outer = is_outermost(matte, to);
      int rest = left[from] - (smooth || outer ? 1 : STEEP);
      if (contrast[to] >= contrast[from]) rest = range[to] > 2 * GENTLE ? min_int(left[from], 2) : left[from];
      if (rest <= 0 || (!outer && thins(peak[from], contrast[to], noise))) continue;
      peak[to] = level_max(peak[to], peak[from]);
      kind[to] = KIND_VEIL;
      left[to] = (Level)rest;
      matte->list[count++] = to;
    }
  }
}

// Carries a shadow on through what is no deeper than it is nearby: along its edges and into its thin tips.
static void extend_shadows(const Matte *matte, Level *shadow) {
  enum { NEARBY = 20, THIN = 3 }; // pixels
  Level *restrict deepest = matte->scratch[1], *restrict near = matte->scratch[2];
  const Level *contrast = matte->distance, *kind = matte->kind;
  int area = matte->planes.area, noise = (int)matte_noise(matte);
  plane_filter(&matte->planes, FILTER_SHRINK, 2, shadow, deepest);
  for (int i = 0; i < area; i++) deepest[i] = (Level)(deepest[i] * contrast[i]);
  plane_filter(&matte->planes, FILTER_GROW, NEARBY, deepest, deepest);
  for (int i = 0; i < area; i++) near[i] = (Level)(shadow[i] | (kind[i] == KIND_CLEAR));
  plane_filter(&matte->planes, FILTER_GROW, THIN, near, near);
  for (int next = 0, count = plane_list(&matte->planes, shadow, matte->list); next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4; side++) {
      int to = from + matte->steps[side];
      if (kind[to] != KIND_SOLID || shadow[to] || !near[to] || !deepest[to] ||
          contrast[to] > deepest[to] + noise)
        continue;
      bool darker = matte_difference(matte, to)[0] < (float)-noise && matte_is_shady(matte, to);
      if (!darker && (contrast[to] > 3 * noise || !is_outermost(matte, to))) continue;
      shadow[to] = 1;
      matte->list[count++] = to;
    }
  }
}

// Takes what is left solid beside a veil into it, if it is a mere crumb.
static void take_crumbs(const Matte *matte, Level *restrict veil) {
  Level *restrict near = matte->scratch[1], *restrict paint = matte->scratch[2];
  const Level *kind = matte->kind;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) paint[i] = (Level)((kind[i] >= KIND_SOLID) & !veil[i]);
  plane_filter(&matte->planes, FILTER_SHRINK, 2, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 2 + 1, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 3, veil, near);
  for (int i = 0; i < area; i++)
    veil[i] =
        (Level)(veil[i] | ((kind[i] == KIND_SOLID) & near[i] & !paint[i] & (matte->cover[i] <= PERCENT(40))));
}

// A glow is given the least opacity that its colour allows. Where it thickens into a solid core with no edge,
// that would leave a step, so its thick parts are made denser by as much.
static void meet_core(const Matte *matte, const Level *range) {
  Level *restrict seam = matte->scratch[0], *restrict cover = matte->cover;
  const Level *kind = matte->kind;
  int area = matte->planes.area, sum = 0, smooth = 0;
  for (int i = 0; i < area; i++) seam[i] = (Level)(kind[i] == KIND_SOLID);
  plane_filter(&matte->planes, FILTER_GROW, 1, seam, seam);
  for (int i = 0; i < area; i++) seam[i] = (Level)(seam[i] & (kind[i] == KIND_VEIL));
  int count = plane_list(&matte->planes, seam, matte->list);
  for (int i = 0; i < count; i++) {
    if (range[matte->list[i]] > 2 * GENTLE) continue;
    sum += cover[matte->list[i]] / 8;
    smooth++;
  }
  if (!smooth) return;
  float thickest = max_float(8 * (float)sum / (float)smooth / FULL, 0.5f);
  float lack = FULL * (1 - thickest) * ramp((float)smooth / (float)count, 0.4f, 0.8f),
        scale = 1 / (FULL * thickest);
  for (int i = 0; i < area; i++) {
    float share = scale * (float)cover[i];
    cover[i] = (Level)(kind[i] == KIND_VEIL ? min_float((float)cover[i] + lack * share * share * share, FULL)
                                            : (float)cover[i]);
  }
}

void matte_find_glows(const Matte *matte) {
  if (matte->settings->translucent == TRANSLUCENT_NONE) return;
  Level *glow = matte->scratch[0], *low = matte->scratch[1], *restrict range = matte->scratch[4],
        *kind = matte->kind;
  int area = matte->planes.area;
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->distance, range);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, matte->distance, low);
  for (int i = 0; i < area; i++) range[i] = (Level)(range[i] - low[i]);
  spread(matte, range, glow_goes_on, glow);
  if (!judge(matte, glow, TOPIC_SMOKE, glow_evidence)) return;
  extend_glows(matte, range, glow);
  for (int i = 0; i < area; i++) glow[i] = (Level)(kind[i] == KIND_VEIL);
  take_crumbs(matte, glow);
  for (int i = 0; i < area; i++) kind[i] = (Level)(glow[i] ? KIND_VEIL : kind[i]);
  meet_core(matte, range);
}

bool matte_find_shadows(const Matte *matte) {
  if (matte->settings->translucent == TRANSLUCENT_NONE || matte_is_dark(matte)) return false;
  Level *shadow = matte->scratch[0];
  spread(matte, NULL, shadow_goes_on, shadow);
  if (!judge(matte, shadow, TOPIC_SHADOW, shadow_evidence)) return false;
  extend_shadows(matte, shadow);
  take_crumbs(matte, shadow);
  return true;
}
