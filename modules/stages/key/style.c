// Measures how a figure on a plain backdrop is drawn.
#include "stages/key/matte.h"

enum {
  WIDEST = 4,  // the radius of a line of ink, in pixels
  EIGHTHS = 8, // of a pixel, in which widths are counted
  WIDTHS = (2 * WIDEST + 1) * EIGHTHS,
};

// Whether the figure has an outline of nearly the backdrop's colour. Ringing is as faint, but comes
// and goes, while an outline is level, and has one colour before most of the figure's edges.
static bool has_faint_outline(const Matte *matte) {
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
        if (abs(inner - outer) > 1 + outer / 4 || 3 * outer > 2 * contrast[step]) continue;
        float luma = matte_difference(matte, (int)(contrast - matte->distance) - back * step)[0];
        if (2 * fabsf(luma) < (float)outer) continue; // chroma that has bled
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
  return 5 * most > 2 * total;
}

// The figure's dark lines, found by luma since chroma bleeds into them.
typedef struct {
  const Matte *matte;
  const Level *luma;   // over the backdrop's; BEYOND in the padding
  float all[WIDTHS];   // their length in pixels, by their width
  float black[WIDTHS]; // of those that have the backdrop's luma
} Lines;

enum { BEYOND = -256 };

// How many pixels of ink lie from `at` to a steep bank in one direction; or too many, if there is none.
static float ink_towards(const Level *luma, int step, int bank) {
  float ink = 0;
  for (int depth = 0, sloping = 0; depth <= 2 * WIDEST && sloping <= 2; depth++) {
    luma += step;
    if (*luma == BEYOND) break;
    if (4 * *luma >= 3 * bank) return ink;
    ink += ramp(*luma, 0.75f * (float)bank, 0.25f * (float)bank);
    sloping += 4 * *luma > bank;
  }
  return WIDTHS;
}

static float chord(const Level *luma, int step, int bank) {
  if (*luma == BEYOND || 2 * *luma > bank) return WIDTHS;
  return 1 + ink_towards(luma, step, bank) + ink_towards(luma, -step, bank);
}

// A line keeps its width for a few pixels, and the notch between two shapes does not.
static bool runs_on(const Level *luma, int along, int across, int bank, float width) {
  for (int depth = 0; depth < 3; depth++) {
    luma += along;
    if (*luma == BEYOND) return false;
    int side = luma[across] < luma[-across] ? across : -across;
    if (luma[side] < *luma) luma += side;
    if (fabsf(chord(luma, across, bank) - width) > 0.6f + width / 8) return false;
  }
  return true;
}

// Counts a line where it is darkest, crossed the shortest way.
static void add_line(Lines *lines, int at, int bank) {
  const Matte *matte = lines->matte;
  const Level *luma = lines->luma + at;
  int row = matte->planes.width, steps[4] = {1, row, row + 1, row - 1}, way = 0;
  float width = WIDTHS, pitch = 1;
  for (int i = 0; i < 4; i++) {
    float step = i < 2 ? 1 : (float)M_SQRT2, wide = step * chord(luma, steps[i], bank);
    if (wide < width) width = wide, way = i, pitch = step;
  }
  int across = steps[way], along = steps[way ^ 1], bin = (int)(width * EIGHTHS);
  if (bin >= WIDTHS || luma[-across] <= *luma || luma[across] < *luma) return;
  if (!runs_on(luma, along, across, bank, width / pitch) ||
      !runs_on(luma, -along, across, bank, width / pitch))
    return;
  lines->all[bin] += 1 / pitch;
  if (*luma <= matte_noise(matte) + (0.035f + 0.065f * matte->blur) * (float)bank)
    lines->black[bin] += 1 / pitch;
}

// The lines of about one width.
typedef struct {
  float width, all, black;
} Pen;

// The pen that drew most. A line thinner than THINNEST is too blurred to show its colour, and the wider one
// is, the likelier it is a gap between two legs or dark paint.
static Pen find_pen(const Lines *lines, float size) {
  enum { THINNEST = 3 * EIGHTHS / 2 };
  Pen best = {0};
  for (int first = THINNEST; first < WIDTHS && (float)first < size / 40 * EIGHTHS; first++) {
    Pen pen = {0};
    for (int i = first; i < min_int(first * 7 / 4, WIDTHS); i++) {
      pen.all += lines->all[i];
      pen.black += lines->black[i];
      pen.width += lines->all[i] * ((float)i + 0.5f) / EIGHTHS;
    }
    if (pen.all == 0) continue;
    pen.width /= pen.all;
    if (best.all == 0 || pen.all / sqrtf(pen.width) > best.all / sqrtf(best.width)) best = pen;
  }
  return best;
}

// Lines that are together longer than the figure is wide are its style, and no chance crevices. If they are
// drawn with one pen in the backdrop's own colour, so is the outline, which then cannot be seen.
static void measure_ink(const Matte *matte, Style *style) {
  Level *banks = matte->scratch[0], *restrict line = matte->scratch[1], *restrict luma = matte->scratch[2];
  int area = matte->planes.area, figure = 0, noise = (int)matte_noise(matte);
  for (int i = 0; i < area; i++) {
    luma[i] = (Level)matte_difference(matte, i)[0];
    figure += matte->distance[i] > 2 * noise;
  }
  plane_filter(&matte->planes, FILTER_GROW, WIDEST, luma, banks);
  plane_filter(&matte->planes, FILTER_SHRINK, WIDEST, banks, banks);
  for (int i = 0; i < area; i++)
    line[i] = (Level)(((Level)(3 * luma[i]) < banks[i]) & (banks[i] >= STYLE_PAINT));
  matte_fill_padding(matte, line, 0);
  matte_fill_padding(matte, luma, BEYOND);
  Lines lines = {matte, luma};
  for (int i = 0, count = plane_list(&matte->planes, line, matte->list); i < count; i++)
    add_line(&lines, matte->list[i], banks[matte->list[i]]);
  float size = sqrtf((float)figure) + 1, length = 0;
  for (int i = 0; i < WIDTHS; i++) length += lines.all[i];
  Pen pen = find_pen(&lines, size);
  const float shortfall =
      0.5f; // pixels by which a line measures too thin, as the shortest of four chords counts
  bool drawn = 2 * pen.all >= size && 5 * pen.all >= length; // with that pen
  if (drawn || length > size) style->ink = drawn ? (int)(pen.width / 2 + 0.75f) : 1;
  if (drawn && !style->faint_outline && 6 * pen.black >= pen.all) style->outline = pen.width + shortfall;
}

// A figure that is still fading in, or walking in from the side, has not shown how it is drawn.
static bool is_in_view(const Matte *matte) {
  Rect window = matte->window;
  int paint = 0;
  for (int i = 0, area = matte->planes.area; i < area; i++) paint += matte->distance[i] >= STYLE_PAINT;
  bool left = window.x == 0, right = window.x + window.width == matte->backdrop->width;
  return 50 * paint >= matte->planes.area && (left == right || 4 * window.width > matte->backdrop->width);
}

Style matte_measure_style(const Matte *matte) {
  Style style = {.known = is_in_view(matte), .faint_outline = has_faint_outline(matte)};
  if (matte_is_dark(matte)) measure_ink(matte, &style);
  if (matte->settings->outline >= 0) style.outline = (float)matte->settings->outline;
  return style;
}
