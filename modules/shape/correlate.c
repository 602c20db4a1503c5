// Arithmetic modulo a prime above any pixel count, so the scores are exact, as a floating-point transform's
// would not be.
#include "shape/correlate.h"

#include <stdlib.h>

#include "core/memory.h"

#define PRIME 2013265921u // 15 * 2^27 + 1
enum { GENERATOR = 31, MOST_LEVELS = 27 };

static uint32_t times(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b % PRIME);
}

static uint32_t plus(uint32_t a, uint32_t b) {
  return a + b >= PRIME ? a + b - PRIME : a + b;
}

static uint32_t power(uint32_t base, uint32_t exponent) {
  uint32_t result = 1;
  for (; exponent > 0; exponent >>= 1, base = times(base, base))
    if (exponent & 1) result = times(result, base);
  return result;
}

static void list_roots(uint32_t *roots, size_t half, uint32_t generator) {
  uint32_t root = power(generator, (uint32_t)((PRIME - 1) / (2 * half)));
  roots[0] = 1;
  for (size_t i = 1; i < half; i++) roots[i] = times(roots[i - 1], root);
}

// Leaves the values in bit-reversed order, which is how `inverse` takes them.
static void forward(uint32_t *values, size_t size, uint32_t *roots) {
  for (size_t half = size / 2; half > 0; half /= 2) {
    list_roots(roots, half, GENERATOR);
    for (uint32_t *low = values; low < values + size; low += 2 * half)
      for (size_t i = 0; i < half; i++) {
        uint32_t a = low[i], b = low[half + i];
        low[i] = plus(a, b);
        low[half + i] = times(a + PRIME - b, roots[i]);
      }
  }
}

// Leaves the values multiplied by `size`.
static void inverse(uint32_t *values, size_t size, uint32_t *roots) {
  for (size_t half = 1; half < size; half *= 2) {
    list_roots(roots, half, power(GENERATOR, PRIME - 2));
    for (uint32_t *low = values; low < values + size; low += 2 * half)
      for (size_t i = 0; i < half; i++) {
        uint32_t a = low[i], b = times(low[half + i], roots[i]);
        low[i] = plus(a, b);
        low[half + i] = plus(a, PRIME - b);
      }
  }
}

static int levels_for(Rect fixed, Rect moving) {
  int64_t shifts = (int64_t)(fixed.width + moving.width - 1) * (fixed.height + moving.height - 1);
  int levels = 1;
  while ((int64_t)1 << levels < shifts) levels++;
  return levels;
}

int64_t correlate_cost(Rect fixed, Rect moving) {
  int levels = levels_for(fixed, moving);
  return levels > MOST_LEVELS ? INT64_MAX : (int64_t)levels << (levels - 1);
}

// Rows lie `stride` apart, far enough that no shift wraps from one into the next. With a direction of -1 the
// image is laid out backwards from `start`, which turns the convolution into a correlation.
static void lay_out(uint32_t *start, ptrdiff_t direction, ptrdiff_t stride, const Image *image, Rect box) {
  for (int y = 0; y < box.height; y++)
    for (int x = 0; x < box.width; x++)
      start[direction * (y * stride + x)] = pixel_alpha(image_row(image, box.y + y)[box.x + x]) > 0;
}

static void convolve(uint32_t *a, uint32_t *b, size_t size, uint32_t *roots) {
  forward(a, size, roots);
  forward(b, size, roots);
  uint32_t share = power((uint32_t)size, PRIME - 2);
  for (size_t i = 0; i < size; i++) a[i] = times(times(a[i], b[i]), share);
  inverse(a, size, roots);
}

bool correlate_best(const Search *search, Rect fixed, Rect moving, Shift *best, Error *error) {
  size_t size = (size_t)1 << levels_for(fixed, moving);
  uint32_t *scores = memory_array(2 * size + size / 2, sizeof *scores, error);
  if (!scores) return false;
  ptrdiff_t stride = fixed.width + moving.width - 1, last = (moving.height - 1) * stride + moving.width - 1;
  lay_out(scores, 1, stride, search->fixed, fixed);
  lay_out(scores + size + last, -1, stride, search->moving, moving);
  convolve(scores, scores + size, size, scores + 2 * size);
  Rect range = search_range(search, fixed, moving);
  for (int y = range.y; y < range.y + range.height; y++)
    for (int x = range.x; x < range.x + range.width; x++) {
      Shift shift = {x, y, (int)scores[last + (y + moving.y - fixed.y) * stride + x + moving.x - fixed.x]};
      if (search_prefers(search, shift, *best)) *best = shift;
    }
  free(scores);
  return true;
}
