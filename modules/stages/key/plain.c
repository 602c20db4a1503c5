// Sorts the pixels on a backdrop with no hue of its own, such as white, grey or black. There a colour says
// only that a pixel could be backdrop; where it lies says whether it is.
#include "core/cpu.h"
#include "stages/key/patch.h"

// Chroma at half size bleeds beyond an edge and is coded coarsely, so it counts for less.
KERNEL_BODY void measure_contrast_body(const Matte *matte, Level *restrict contrast, Level *restrict cover) {
  const Pixel *seen = matte->seen, *behind = matte->behind;
  const float chroma = 1 - 0.7f * matte->blur, slack = 0.7f + matte->backdrop->noise;
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    float difference[3], least = 0;
    for (int c = 0; c < 3; c++) {
      float back = (float)pixel_channel(behind[i], c), rise = (float)pixel_channel(seen[i], c) - back;
      least = max_float(least, (fabsf(rise) - slack) / max_float(rise > 0 ? 255 - back : back, 96));
      difference[c] = rise;
    }
    float luma = 0.2126f * difference[0] + 0.7152f * difference[1] + 0.0722f * difference[2];
    float blue = (difference[2] - luma) / 1.8556f, red = (difference[0] - luma) / 1.5748f;
    contrast[i] = (Level)(sqrtf(luma * luma + chroma * (blue * blue + red * red)) + 0.5f);
    cover[i] = (Level)(min_float(least, 1) * FULL);
  }
}
VECTOR_KERNEL(measure_contrast, (const Matte *matte, Level *restrict contrast, Level *restrict cover),
              (matte, contrast, cover))

void matte_measure_contrast(const Matte *matte) {
  measure_contrast(matte, matte->distance, matte->cover);
}

static bool ask_of_figure(const Matte *matte, int topic, float evidence) {
  Rect box = {MATTE_PAD, MATTE_PAD, matte->window.width, matte->window.height};
  return patch_ask(matte, &(Patch){.area = box.width * box.height, .box = box}, topic, evidence);
}

// The evidence that the figure has an outline of nearly the backdrop's colour. Ringing is as faint, but comes
// and goes, while an outline is level, and has one colour before most of the figure's edges.
static float faint_outline(const Matte *matte) {
  enum { STRONG = 48, ROOM = 8 }; // levels, and pixels
  int counts[STRONG] = {0}, total = 0, width = matte->window.width, noise = (int)matte_noise(matte), most = 0;
  for (int y = 0; y < matte->window.height; y += 2) {
    for (int step = -1; step <= 1; step += 2) {
      const Level *contrast = matte->distance + matte_row(matte, y) + (step > 0 ? 0 : width - 1);
      int x = 0;
      for (; x < width && *contrast < STRONG; x++) contrast += step;
      if (x < ROOM || x == width) continue;
      total++;
      for (int back = 2; back <= 3; back++) {
        int outer = contrast[-back * step], inner = contrast[(1 - back) * step];
        if (abs(inner - outer) > 1 + outer / 4) continue;
        counts[outer]++;
        break;
      }
    }
  }
  for (int level = noise + 3; level + level / 2 < STRONG; level++) {
    int alike = 0;
    for (int i = level; i <= level + level / 2; i++) alike += counts[i];
    most = max_int(most, alike);
  }
  return 10 * ((float)most / (float)(total + 1) - 0.4f);
}

// A pixel is bare within the noise, and within the ringing of the strongest edge nearby.
static void find_bare(const Matte *matte, bool outlined, Level *restrict bare) {
  const Level *contrast = matte->distance;
  const Level noise = (Level)(matte_noise(matte) + 128 * matte->tolerance);
  const Level share = (Level)(2 + (outlined ? 2 : 8) * matte->blur); // of that edge's contrast, in 128ths
  const Level most = (Level)12;
  plane_filter(&matte->planes, FILTER_GROW, 4, contrast, bare);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    bare[i] =
        (Level)(contrast[i] <= (Level)(noise + level_min((Level)((Level)(bare[i] * share) >> 7), most)));
}

// How wide the figure's own lines are, as the radius of a square that fits in none; 0 if it has no lines in
// the backdrop's colour. A line is a narrow valley, away from the backdrop, that comes near to its colour.
static int ink_radius(const Matte *matte, const Level *bare) {
  enum { WIDEST = 3 };
  if (!matte_is_dark(matte)) return 0;
  Level *banks = matte->scratch[0], *near = matte->scratch[1], *restrict line = matte->scratch[2];
  const Level *contrast = matte->distance;
  int area = matte->planes.area, width = matte->planes.width, ink = 0, sides = 0, figure = 0;
  plane_filter(&matte->planes, FILTER_GROW, WIDEST, contrast, banks);
  plane_filter(&matte->planes, FILTER_SHRINK, WIDEST, banks, banks);
  plane_filter(&matte->planes, FILTER_SHRINK, WIDEST, bare, near);
  plane_filter(&matte->planes, FILTER_GROW, 2 * WIDEST, near, near);
  for (int i = 0; i < area; i++) line[i] = (Level)(((Level)(4 * contrast[i]) < banks[i]) & !near[i]);
  for (int i = width; i < area; i++) {
    ink += line[i];
    sides += (line[i] ^ line[i - 1]) + (line[i] ^ line[i - width]);
    figure += !bare[i];
  }
  // Lines that are together as long as the figure is wide are the drawing's style, and no chance crevices.
  float style = 2 * ((float)sides / (3 * sqrtf((float)figure) + 1) - 1),
        wide = 3 * (float)ink / (float)(sides + 1);
  int radius = 0;
  for (int r = 1; r <= WIDEST; r++)
    radius +=
        ask_of_figure(matte, TOPIC_INK + r, r == 1 ? style : min_float(style, wide - (float)(2 * r - 2)));
  return radius;
}

// Whether both banks of a pixel differ from the backdrop in the same direction. Between a dark outline and
// light paint every edge passes through grey, with no gap.
static bool in_valley(const Matte *matte, int at) {
  int width = matte->planes.width, steps[4] = {1, width, width + 1, width - 1};
  for (int i = 0; i < 4; i++) {
    Vec a = matte_difference(matte, at - steps[i]), b = matte_difference(matte, at + steps[i]);
    if (vec_dot(a, b) < -8 * matte_noise(matte) * matte_noise(matte)) return false;
  }
  return true;
}

// The wide parts of the backdrop are clear. It goes on from them to their banks, and then along crevices.
static void clear_crevices(const Matte *matte, const Level *bare, int ink) {
  Level *restrict kind = matte->kind, *restrict shore = matte->scratch[0];
  int area = matte->planes.area;
  for (int round = 0; round <= max_int(ink, 1); round++) {
    plane_filter(&matte->planes, FILTER_SHRINK, 1, kind, shore);
    for (int i = 0; i < area; i++)
      shore[i] = (Level)((shore[i] == KIND_CLEAR) & bare[i] & (kind[i] == KIND_SOLID));
    for (int i = 0; i < area; i++) kind[i] = (Level)(shore[i] ? KIND_CLEAR : kind[i]);
  }
  if (ink) return;
  for (int next = 0, count = plane_list(&matte->planes, shore, matte->list); next < count; next++) {
    for (int side = 0; side < 4; side++) {
      int to = matte->list[next] + matte->steps[side];
      if (kind[to] != KIND_SOLID || !bare[to] || !in_valley(matte, to)) continue;
      kind[to] = KIND_CLEAR;
      matte->list[count++] = to;
    }
  }
}

// Clears what stands alone and hardly out of the noise: grain, and the blots that a codec leaves.
static void clear_specks(const Matte *matte) {
  Level *restrict faint = matte->scratch[0], *strong = matte->scratch[1], *kind = matte->kind;
  const Level plain = (Level)(2 * matte_noise(matte) + 14 * matte->blur);
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->distance, strong);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    faint[i] = (Level)((kind[i] == KIND_SOLID) & (strong[i] <= plain));
  for (int at = 0; (at = patch_next(matte, faint, at)) >= 0;) {
    Patch patch = patch_gather(matte, faint, at, matte->list);
    int open = 0, closed = 0;
    for (int i = 0; i < patch.area; i++) {
      for (int side = 0; side < 4; side++) {
        int to = patch.pixels[i] + matte->steps[side];
        open += kind[to] == KIND_CLEAR;
        closed += kind[to] == KIND_SOLID && strong[to] > plain;
      }
    }
    if (patch.area <= 200 && open > 1 * closed) patch_fill(&patch, kind, KIND_CLEAR);
  }
}

void matte_sort_plain(const Matte *matte) {
  Level *bare = matte->scratch[3], *restrict kind = matte->kind;
  matte_measure_contrast(matte);
  bool outlined = ask_of_figure(matte, TOPIC_OUTLINE, faint_outline(matte));
  find_bare(matte, outlined, bare);
  int ink = ink_radius(matte, bare);
  Level *wide = matte->scratch[0], *outside = matte->scratch[1];
  plane_filter(&matte->planes, FILTER_SHRINK, max_int(ink, 1), bare, wide);
  matte_find_outside(matte, wide, outside);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    kind[i] = (Level)(outside[i] ? KIND_CLEAR : KIND_SOLID);
  matte_fill_padding(matte, kind, KIND_BEYOND);
  clear_crevices(matte, bare, ink);
  clear_specks(matte);
  if (matte_find_pockets(matte, bare, ink)) {
    clear_crevices(matte, bare, ink);
    clear_specks(matte);
  }
  matte_find_fades(matte);
  matte_protect(matte);
  if (matte_drop_shadows(matte)) matte_measure_contrast(matte);
  matte_find_slopes(matte, outlined);
}
