// Unmixes the pixels that hold both figure and backdrop.
#include <stdlib.h>

#include "core/memory.h"
#include "stages/key/matte.h"

// Colours here are luma and chroma, less the backdrop's; so what is seen is alpha times the figure's.
typedef struct {
  Vec seen, figure, next;
  float alpha, next_alpha, trust;
  int at;
} Spot;

static Vec seen_at(const Matte *matte, int at) {
  return yuv_of(vec_of(matte->seen[at]) - vec_of(matte->behind[at]));
}

static Vec in_gamut(const Matte *matte, int at, Vec figure) {
  Vec behind = vec_of(matte->behind[at]), rgb = rgb_of(figure) + behind;
  for (int c = 0; c < 3; c++) rgb[c] = clamp_float(rgb[c], 0, 255);
  return yuv_of(rgb - behind);
}

static Spot first_guess(const Matte *matte, int at) {
  Spot spot = {.seen = seen_at(matte, at), .at = at};
  Kind kind = matte->kind[at];
  if (kind == KIND_CLEAR) return spot;
  spot.alpha = kind == KIND_SOLID ? 1 : clamp_float((float)matte->cover[at] / FULL, 0.01f, 1);
  spot.figure = kind == KIND_SOLID ? spot.seen : in_gamut(matte, at, spot.seen / spot.alpha);
  float a2 = spot.alpha * spot.alpha;
  spot.trust = kind == KIND_SOLID ? 1 : P(40, 0.1) * a2 * a2;
  return spot;
}

static void refine(const Matte *matte, const Spot *spots, Spot *spot) {
  int width = matte->planes.width;
  Vec sum = {0}, squares = {0}, blurred = {0};
  float total = 1e-12f, lsum = 0, lsq = 0, ltotal = 1e-12f, trust = 0, around = 0;
  const float side = P(41, 0.27), taps[3] = {side, 1 - 2 * side, side};
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      const Spot *other = &spots[matte->list[spot->at + dy * width + dx]];
      float tap = taps[dy + 1] * taps[dx + 1];
      blurred += tap * other->alpha * other->figure;
      around += tap * other->alpha;
      float near = dx && dy ? P(42, 0.5) : (dx || dy ? 1 : P(43, 0.3));
      float weight = other->trust * near;
      sum += weight * other->figure;
      squares += weight * other->figure * other->figure;
      total += weight;
      float a2 = other->alpha * other->alpha, lw = near * (a2 * a2 + P(44, 0.2) * other->trust);
      lsum += lw * other->figure[0], lsq += lw * other->figure[0] * other->figure[0], ltotal += lw;
      trust = max_float(trust, weight);
    }
  }
  Vec mean = sum / total, variance = squares / total - mean * mean;
  mean[0] = lsum / ltotal, variance[0] = lsq / ltotal - mean[0] * mean[0];
  variance = variance * (Vec){P(45, 1), P(46, 1), P(46, 1)} + (Vec){P(47, 60), P(48, 60), P(48, 60)};
  float blur = matte->blur;
  Vec seen = spot->seen + blur * P(49, 1) * (spot->alpha * spot->figure - blurred) * (Vec){0, 1, 1};
  Vec noise = 1 + blur * (Vec){P(50, 8), P(51, 60), P(51, 60)};
  float a = spot->alpha;
  Vec weight = 1 / (noise + a * a * variance);
  float alpha = vec_dot(seen * weight, mean) / (vec_dot(mean * weight, mean) + 1e-6f);
  float doubt = 1 / sqrtf(vec_dot(mean * weight, mean) + 1e-6f);
  alpha += blur * P(52, 0.2) * (alpha - around) * min_float(doubt * 10, 1);
  float snap = min_float(doubt, 0.2f) * blur;
  alpha = ramp(alpha, P(53, 0.3) * snap, 1 - P(54, 0.5) * snap);
  if (matte->kind[spot->at] == KIND_VEIL) {
    float plain = clamp_float((float)matte->cover[spot->at] / FULL, 0, 1);
    float edge = ramp(fabsf(alpha - around) + trust * P(55, 0.1), P(56, 0.01), P(56, 0.01) + P(57, 0.05));
    alpha = plain + (alpha - plain) * edge;
  }
  Vec free = variance * (Vec){P(58, 4), P(59, 2), P(59, 2)};
  Vec figure = mean + (seen - alpha * mean) * alpha * free / (alpha * alpha * free + noise);
  spot->next = in_gamut(matte, spot->at, figure);
  spot->next_alpha = alpha;
  spot->next[3] = trust;
}

bool matte_unmix(Matte *matte, Error *error) {
  Level *lowest = matte->scratch[0], *mixed = matte->scratch[1];
  for (int i = 0; i < matte->area; i++) mixed[i] = matte->kind[i] == KIND_RIM || matte->kind[i] == KIND_VEIL;
  plane_filter(&matte->planes, FILTER_GROW, 1, mixed, lowest);
  int count = 0, solved = 0;
  for (int i = 0; i < matte->area; i++) count += lowest[i];
  Spot *spots = memory_array((size_t)count, sizeof(Spot), error);
  if (!spots) return false;
  for (int i = 0; i < matte->area; i++) matte->list[i] = -1;
  for (int y = 0; y < matte->window.height; y++)
    for (int i = matte_row(matte, y), end = i + matte->window.width; i < end; i++)
      if (mixed[i]) spots[matte->list[i] = solved++] = first_guess(matte, i);
  count = solved;
  for (int i = 0; i < matte->area; i++)
    if (lowest[i] && matte->list[i] < 0) spots[matte->list[i] = count++] = first_guess(matte, i);
  for (int round = 0; round < (int)P(60, 4); round++) {
    for (int i = 0; i < solved; i++) refine(matte, spots, &spots[i]);
    for (int i = 0; i < solved; i++) {
      Spot *spot = &spots[i];
      spot->alpha = spot->next_alpha;
      spot->trust = max_float(spot->trust, spot->next[3] * P(61, 0.5) * (P(62, 0.3) + spot->alpha));
      spot->figure = spot->next * (Vec){1, 1, 1, 0};
    }
  }
  for (int i = 0; i < matte->area; i++) if (matte->kind[i] == KIND_CLEAR) matte->seen[i] = 0;
  for (int i = 0; i < solved; i++) {
    const Spot *spot = &spots[i];
    int alpha = level_of(spot->alpha * (float)pixel_alpha(matte->seen[spot->at]));
    if (alpha == 255 && matte->blur == 0) continue;
    matte->seen[spot->at] = alpha ? vec_pixel(rgb_of(spot->figure) + vec_of(matte->behind[spot->at]), alpha) : 0;
  }
  free(spots);
  return true;
}
