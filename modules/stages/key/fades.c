// Finds what is seen through on a plain backdrop. Any paint could be a veil there, so it takes the shape of a
// whole patch to make one: a glow fades out all round, and a shadow only darkens, with no outline.
#include "stages/key/patch.h"

enum {
  DEEPEST = PERCENT(72), // the cover of a shadow; what is darker is ink
  GENTLE = 40,           // levels of contrast across three pixels, in a glow
  REACH = 8,             // pixels over which a soft border is still rising
};

// A shadow deepens from the backdrop inwards. Where it grows light again, there was an outline.
static bool shadow_goes_on(const Matte *matte, const Level *range, int from, int to) {
  (void)range;
  return matte->distance[to] >= matte->distance[from] - 2 && matte->cover[to] <= DEEPEST &&
         matte_is_shady(matte, to);
}

static bool glow_goes_on(const Matte *matte, const Level *range, int from, int to) {
  (void)from;
  return range[to] <= min_int(GENTLE, 8 + matte->distance[to] / 2);
}

typedef bool GoesOn(const Matte *matte, const Level *range, int from, int to);

// Marks the solid pixels that can be reached from the backdrop. Inlined, so that the test is too.
static inline void spread(const Matte *matte, const Level *range, GoesOn *goes_on, Level *restrict reached) {
  const Level *kind = matte->kind;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) reached[i] = (Level)(kind[i] == KIND_SOLID);
  plane_filter(&matte->planes, FILTER_GROW, 1, reached, reached);
  for (int i = 0; i < area; i++) reached[i] = (Level)(reached[i] & (kind[i] == KIND_CLEAR));
  int shore = plane_list(&matte->planes, reached, matte->list);
  for (int next = 0, count = shore; next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4; side++) {
      int to = from + matte->steps[side];
      if (reached[to] || kind[to] != KIND_SOLID || !goes_on(matte, range, from, to)) continue;
      reached[to] = 1;
      matte->list[count++] = to;
    }
  }
  for (int i = 0; i < shore; i++) reached[matte->list[i]] = 0;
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
    within &= inside[at];
    if (within) steepest = max_int(steepest, contrast[at] - contrast[at - step]);
    if (within) highest = max_int(highest, contrast[at]);
    if (depth < 5) fall = max_int(fall, highest - contrast[at]);
  }
  border->open++;
  border->soft += steepest <= max_int(highest / 4 + noise / 2, noise + 1);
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
      for (int depth = 0; depth < 5 && matte->kind[to] == KIND_SOLID; depth++) to += step;
      border.lined += matte->kind[to] == KIND_CLEAR;
    }
  }
  for (int i = 0; i < patch->area; i += patch_stride(patch, 512), samples++)
    border.shady += matte_is_shady(matte, patch->pixels[i]);
  border.shady /= (float)samples;
  return border;
}

static float glow_evidence(const Matte *matte, const Patch *patch, const Border *border) {
  (void)matte, (void)patch;
  return 10 * ((float)border->soft / (float)(border->open + border->lined + 1) - 0.7f);
}

// A shadow with a sharp edge could be grey paint, unless it lies flat on the floor.
static float shadow_evidence(const Matte *matte, const Patch *patch, const Border *border) {
  float open = (float)(border->open + 1), soft = (float)border->soft / open;
  float flat = ramp((float)patch->box.width * (float)patch->box.width / (float)patch->area, 1.8f, 3.5f);
  float height = (float)matte->window.height,
        below = (float)(matte->planes.height - MATTE_PAD - MATTE_FRINGE - patch->box.y);
  float low =
      ramp(below / height, 0.55f, 0.4f) * ramp((below - (float)patch->box.height) / height, 0.2f, 0.1f);
  return -2 + 4 * max_float(ramp(soft, 0.3f, 0.8f), flat * low) -
         4 * ramp((float)border->outlined / open, 0.15f, 0.5f) -
         3 * ramp((open - (float)border->lined) / (float)border->all, 0.3f, 0.05f);
}

// Every edge is reached as far as its top, so only the wide parts are patches.
static bool judge(const Matte *matte, const Level *reached, int topic,
                  float (*weigh)(const Matte *, const Patch *, const Border *)) {
  enum { NARROWEST = 2, SMALLEST = 48 }; // a radius and an area, in pixels
  Level *restrict wide = matte->scratch[1], *inside = matte->scratch[2];
  int area = matte->planes.area;
  plane_filter(&matte->planes, FILTER_SHRINK, NARROWEST, reached, wide);
  if (patch_next(matte, wide, 0) < 0) return false;
  bool any = false;
  plane_filter(&matte->planes, FILTER_GROW, 2 * NARROWEST, wide, wide);
  for (int i = 0; i < area; i++) inside[i] = wide[i] = (Level)(wide[i] & reached[i]);
  for (int at = 0; (at = patch_next(matte, wide, at)) >= 0;) {
    Patch patch = patch_gather(matte, wide, at, matte->list);
    if (patch.area < SMALLEST) continue;
    Border border = measure_border(matte, &patch, inside);
    float evidence = weigh(matte, &patch, &border);
    if (matte->settings->translucent != TRANSLUCENT_ALL && !patch_ask(matte, &patch, topic, evidence))
      continue;
    patch_fill(&patch, matte->kind, KIND_VEIL);
    any = true;
  }
  return any;
}

// Carries the veils on into their thin tips and their mottled parts, which would be left as solid crumbs.
// They go far where the picture is smooth, and a pixel or two up an edge.
static void extend_veils(const Matte *matte, const Level *range, bool shadows) {
  enum { STEEP = 10, BUDGET = 3 * STEEP - 1 }; // a smooth step costs 1
  Level *restrict kind = matte->kind, *restrict left = matte->scratch[1];
  const Level *contrast = matte->distance;
  int area = matte->planes.area, noise = (int)matte_noise(matte);
  for (int i = 0; i < area; i++) left[i] = (Level)(kind[i] == KIND_VEIL ? BUDGET : 0);
  for (int next = 0, count = plane_list(&matte->planes, left, matte->list); next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4; side++) {
      int to = from + matte->steps[side];
      if (kind[to] != KIND_SOLID) continue;
      bool smooth = range[to] <= 3 * noise + contrast[to] / 4 && matte->cover[to] <= DEEPEST;
      bool outer = false;
      for (int other = 0; other < 4; other++) outer |= kind[to + matte->steps[other]] == KIND_CLEAR;
      int rest = left[from] - (smooth || outer ? 1 : STEEP);
      if (!shadows && contrast[to] >= contrast[from])
        rest = range[to] > 2 * GENTLE ? min_int(left[from], 2) : left[from];
      if (rest <= 0 || (!smooth && !outer && contrast[to] < contrast[from] - noise)) continue;
      if (shadows && !matte_is_shady(matte, to) && contrast[to] > 3 * noise) continue;
      kind[to] = KIND_VEIL;
      left[to] = (Level)rest;
      matte->list[count++] = to;
    }
  }
  // What is left as a crumb beside a veil belongs to it.
  Level *restrict paint = matte->scratch[2];
  for (int i = 0; i < area; i++) paint[i] = (Level)(kind[i] >= KIND_SOLID);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 2, paint, paint);
  plane_filter(&matte->planes, FILTER_GROW, 2, left, left);
  for (int i = 0; i < area; i++)
    kind[i] = (Level)(((kind[i] == KIND_SOLID) & (left[i] > 0) & !paint[i]) ? KIND_VEIL : kind[i]);
}

void matte_find_fades(const Matte *matte) {
  if (matte->settings->translucent == TRANSLUCENT_NONE) return;
  Level *reached = matte->scratch[0], *low = matte->scratch[1], *restrict range = matte->scratch[4];
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->distance, range);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, matte->distance, low);
  for (int i = 0, area = matte->planes.area; i < area; i++) range[i] = (Level)(range[i] - low[i]);
  if (!matte_is_dark(matte)) {
    spread(matte, range, shadow_goes_on, reached);
    if (judge(matte, reached, TOPIC_SHADOW, shadow_evidence)) extend_veils(matte, range, true);
  }
  spread(matte, range, glow_goes_on, reached);
  if (judge(matte, reached, TOPIC_SMOKE, glow_evidence)) extend_veils(matte, range, false);
}
