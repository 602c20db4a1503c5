// Colours as four floats that add and multiply as one: red, green, blue, or luma and two chromas.
#ifndef KEY_COLOR_H
#define KEY_COLOR_H

#include <math.h>

#include "core/image.h"

typedef float Vec __attribute__((vector_size(16)));
typedef int32_t Whole __attribute__((vector_size(16)));

static inline float min_float(float a, float b) {
  return a < b ? a : b;
}

static inline float max_float(float a, float b) {
  return a > b ? a : b;
}

static inline float clamp_float(float value, float low, float high) {
  return min_float(max_float(value, low), high);
}

// 0 at `from`, 1 at `to`, and a straight line between them.
static inline float ramp(float value, float from, float to) {
  return clamp_float((value - from) / (to - from), 0, 1);
}

static inline float vec_dot(Vec a, Vec b) {
  Vec product = a * b;
  return product[0] + product[1] + product[2];
}

// The multiple of `whole` that lies nearest to `part`.
static inline float vec_share(Vec part, Vec whole) {
  return vec_dot(part, whole) / (vec_dot(whole, whole) + 1e-3f);
}

static inline float vec_length(Vec a) {
  return sqrtf(vec_dot(a, a));
}

// Clamps each number to 0..255.
static inline Vec vec_levels(Vec a) {
  const Vec top = {255, 255, 255, 255};
  Whole over = a > top, positive = a > 0;
  return (Vec)(((Whole)a & positive & ~over) | ((Whole)top & over));
}

static inline float vec_largest(Vec a) {
  return max_float(max_float(fabsf(a[0]), fabsf(a[1])), fabsf(a[2]));
}

static inline Vec vec_of(Pixel pixel) {
  Whole channels = (int32_t)(pixel & 0xffffff) & (Whole){0xff, 0xff00, 0xff0000};
  return __builtin_convertvector(channels, Vec) * (Vec){1, 1.0f / 0x100, 1.0f / 0x10000};
}

static inline int level_of(float value) {
  return (int)(clamp_float(value, 0, 255) + 0.5f);
}

static inline Pixel vec_pixel(Vec rgb, int alpha) {
  Whole levels = __builtin_convertvector(vec_levels(rgb) + 0.5f, Whole);
  return pixel_of(levels[0], levels[1], levels[2], alpha);
}

// `top` over a colour of some opacity.
static inline Pixel pixel_over(Pixel top, Vec rgb, float alpha) {
  float own = (float)pixel_alpha(top) / 255, shown = alpha * (1 - own);
  int level = level_of(255 * (own + shown));
  return level ? vec_pixel((own * vec_of(top) + shown * rgb) / (own + shown), level) : 0;
}

// The difference in the channel that differs most.
static inline int pixel_distance(Pixel a, Pixel b) {
  int largest = 0;
  for (int c = 0; c < 3; c++) {
    int difference = pixel_channel(a, c) - pixel_channel(b, c);
    largest = max_int(largest, max_int(difference, -difference));
  }
  return largest;
}

// BT.709. Footage in BT.601 keeps a slightly different luma sharp, which costs little.
static inline Vec yuv_of(Vec rgb) {
  return rgb[0] * (Vec){0.2126f, -0.114572f, 0.5f} + rgb[1] * (Vec){0.7152f, -0.385428f, -0.454153f} +
         rgb[2] * (Vec){0.0722f, 0.5f, -0.045847f};
}

static inline Vec rgb_of(Vec yuv) {
  return yuv[0] * (Vec){1, 1, 1} + yuv[1] * (Vec){0, -0.187324f, 1.8556f} +
         yuv[2] * (Vec){1.5748f, -0.468124f, 0};
}

#endif
