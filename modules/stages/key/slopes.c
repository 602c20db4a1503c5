// Finds the rim on a plain backdrop. Going in from the backdrop, the contrast rises across the edge and stops
// rising at the first solid pixel, be that an outline or paint. The pixels on that slope are mixed.
#include "stages/key/matte.h"

enum { LONGEST = 14 }; // pixels; as much as fast motion blurs an edge

typedef struct {
  Level *sum, *weight;    // of the opacities that the slopes through a pixel give it
  Level *doubt;           // from 0 to FULL, where a slope is long or has a faint top
  const Level *inward;    // rises towards the figure
  const Level *strongest; // contrast nearby
} Slopes;

// How many pixels from `first` on lie below the top of the slope.
static int slope_length(const Matte *matte, int first, int step) {
  const Level *contrast = matte->distance;
  const Vec sharp = {1, 1 - 0.6f * matte->blur, 1 - 0.6f * matte->blur};
  int steepest = contrast[first] - contrast[first - step], length = 0;
  for (int at = first; length < LONGEST && matte->kind[at + step] == KIND_SOLID; at += step, length++) {
    int rise = contrast[at + step] - contrast[at];
    if ((float)rise < 0.2f * (float)steepest || rise < 2) break;
    Vec here = matte_difference(matte, at), next = matte_difference(matte, at + step);
    Vec off = (here - next * vec_share(here, next)) * sharp;
    if (vec_dot(here, next) < 0 || vec_length(off) > 4 + 0.1f * (float)contrast[at + step]) break;
    steepest = max_int(steepest, rise);
  }
  return length;
}

// How likely it is that a top is only a ripple beside the real edge, as codecs and sharpening leave.
static float ripple_chance(const Matte *matte, const Slopes *slopes, int top) {
  float chroma = 1 - 0.6f * matte->blur; // which bleeds beyond the edge
  float own = vec_length(matte_difference(matte, top) * (Vec){1, chroma, chroma});
  float faint = matte_noise(matte) + (matte->style.faint_outline ? 0 : 2 + 10 * matte->blur);
  return ramp(own, 2.2f * faint, faint) * ramp((float)slopes->strongest[top] / (own + 1), 1.5f, 3);
}

static void add_slope(const Matte *matte, const Slopes *slopes, int first, int step, int weight) {
  enum { RIPPLES = 5, SPAN = 1 + (RIPPLES + 1) * (LONGEST + 1) };
  const Vec sharp = {1, 1 - 0.7f * matte->blur, 1 - 0.7f * matte->blur};
  const Level *contrast = matte->distance;
  // The foot of the slope may have been too faint to tell from the backdrop.
  int foot = first - step;
  bool sloping = contrast[foot] > matte_noise(matte) && contrast[foot] > 2 * contrast[foot - step] &&
                 matte->kind[foot - step] == KIND_CLEAR;
  int start = sloping ? foot : first, count = sloping;
  float alphas[SPAN], rest = 1; // the chance that none of the tops so far was the real one
  alphas[0] = 0;
  for (int tops = 0; rest > 0 && tops <= RIPPLES && matte->kind[start + count * step] == KIND_SOLID; tops++) {
    int end = count + slope_length(matte, start + count * step, step) + 1, top = start + (end - 1) * step;
    float chance = rest * (1 - ripple_chance(matte, slopes, top));
    for (; count < end; count++) alphas[count] = 1 - rest;
    Vec solid = matte_difference(matte, top) * sharp;
    for (int i = 0; i < count; i++)
      alphas[i] +=
          chance * clamp_float(vec_share(matte_difference(matte, start + i * step) * sharp, solid), 0, 1);
    rest -= chance;
    float faint = ramp(contrast[top], 64, 32) *
                  ramp((float)slopes->strongest[top] / (float)(contrast[top] + 1), 1.3f, 2);
    float doubt = max_float(faint, ramp((float)count, 3, 5));
    slopes->doubt[first] = level_max(slopes->doubt[first], (Level)(FULL * doubt * (weight > 2)));
  }
  for (int i = 0, at = start; i < count; i++, at += step) {
    slopes->sum[at] = (Level)(slopes->sum[at] + (int)(alphas[i] * FULL) * weight);
    slopes->weight[at] = (Level)(slopes->weight[at] + weight);
  }
}

// Each edge is crossed along rows and along columns, and the way that is more square to it counts for more.
static void add_slopes(const Matte *matte, const Slopes *slopes, int at) {
  const Level *inward = slopes->inward + at;
  int width = matte->planes.width;
  float across = (float)abs(inward[1] - inward[-1]), down = (float)abs(inward[width] - inward[-width]);
  float level = (across * across + 1) / (across * across + down * down + 2);
  for (int side = 0; side < 4; side++) {
    int weight = (int)(7.5f * (side < 2 ? level : 1 - level));
    if (matte->kind[at - matte->steps[side]] == KIND_CLEAR)
      add_slope(matte, slopes, at, matte->steps[side], max_int(weight, 1));
  }
}

// A faint top may be paint, a blurred outline or a stain, and the choice changes from pixel to pixel. The
// true edge is a smooth curve, so there it follows its neighbours. Leaves the opacity in `alpha`.
static void even_doubtful(const Matte *matte, Level *restrict alpha, Level *restrict doubt) {
  Level *restrict blurred = matte->scratch[2], *restrict wider = matte->scratch[1];
  const Level *cover = matte->cover, *contrast = matte->distance;
  plane_filter(&matte->planes, FILTER_GROW, 2, doubt, doubt);
  plane_filter(&matte->planes, FILTER_BLUR, 3, doubt, doubt);
  plane_filter(&matte->planes, FILTER_BLUR, 4, alpha, blurred);
  plane_filter(&matte->planes, FILTER_BLUR, 3, blurred, wider);
  for (int i = 0, count = plane_list(&matte->planes, doubt, matte->list); i < count; i++) {
    int at = matte->list[i];
    if (matte->kind[at] == KIND_VEIL || matte->kind[at] == KIND_BEYOND) continue;
    float even =
        FULL * ramp(((float)blurred[at] + 2 * (float)(blurred[at] - wider[at])) / FULL, 0.05f, 0.95f);
    float share = min_float(1.5f * (float)doubt[at] / FULL, 1);
    if (even < alpha[at]) share *= ramp(contrast[at], 128, 48);
    alpha[at] = level_max((Level)(alpha[at] + share * (even - alpha[at])), level_min(cover[at], alpha[at]));
  }
}

void matte_find_slopes(const Matte *matte) {
  Level *restrict kind = matte->kind, *inward = matte->scratch[2], *restrict shore = matte->scratch[3];
  Slopes slopes = {matte->scratch[0], matte->scratch[1], matte->doubt, inward, matte->scratch[4]};
  int area = matte->planes.area;
  plane_filter(&matte->planes, FILTER_GROW, 4, matte->distance, matte->scratch[4]);
  for (int i = 0; i < area; i++) inward[i] = (Level)(kind[i] == KIND_CLEAR ? 0 : FULL);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, inward, shore);
  plane_filter(&matte->planes, FILTER_BLUR, 2, inward, inward);
  for (int i = 0; i < area; i++) {
    shore[i] = (Level)(!shore[i] & (kind[i] == KIND_SOLID));
    slopes.sum[i] = slopes.weight[i] = slopes.doubt[i] = 0;
  }
  int count = plane_list(&matte->planes, shore, matte->list);
  for (int i = 0; i < count; i++) add_slopes(matte, &slopes, matte->list[i]);
  Level *alpha = slopes.sum, *restrict cover = matte->cover;
  const Level *weight = slopes.weight;
  count = plane_list(&matte->planes, slopes.weight, matte->list);
  for (int i = 0; i < count; i++)
    alpha[matte->list[i]] = (Level)(alpha[matte->list[i]] / slopes.weight[matte->list[i]]);
  for (int i = 0; i < area; i++) {
    Level veil = cover[i], sloping = alpha[i], whole = (Level)(kind[i] == KIND_CLEAR ? 0 : FULL);
    whole = (Level)(kind[i] == KIND_VEIL ? veil : whole);
    alpha[i] = (Level)(weight[i] ? sloping : whole);
  }
  if (matte->blur > 0) even_doubtful(matte, alpha, slopes.doubt);
  for (int i = 0; i < area; i++) {
    Level rim = (Level)(shore[i] | ((kind[i] == KIND_CLEAR) & (alpha[i] >= PERCENT(2))) |
                        ((kind[i] == KIND_SOLID) & (alpha[i] < PERCENT(97))));
    cover[i] = alpha[i];
    kind[i] = (Level)(rim ? KIND_RIM : kind[i]);
  }
}
