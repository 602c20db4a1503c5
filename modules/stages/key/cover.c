// Measures how much of the backdrop each pixel hides, from its colour alone.
#include <stdlib.h>
#include <string.h>

#include "core/cpu.h"
#include "core/memory.h"
#include "stages/key/matte.h"

// The least opacity at which some real colour gives this channel's value.
KERNEL_BODY float least_opacity(float seen, float behind, float slack) {
  float room = seen > behind ? 255 - behind : behind;
  return (fabsf(seen - behind) - slack) / max_float(room, P(1, 96));
}

KERNEL_BODY void measure_body(const Matte *matte, Level *restrict cover, Level *restrict luma) {
  const Pixel *seen = matte->seen, *behind = matte->behind;
  const Hue hue = matte->hue;
  const int area = matte->area;
  const float sign = (float)hue.sign, slack = P(2, 1) + P(3, 1) * matte->noise;
  const float lean = P(4, 0.2), rise = P(5, 0.6);
  for (int i = 0; i < area; i++) {
    float odd = (float)pixel_channel(seen[i], hue.odd), back_odd = (float)pixel_channel(behind[i], hue.odd);
    float a = (float)pixel_channel(seen[i], hue.first), back_a = (float)pixel_channel(behind[i], hue.first);
    float b = (float)pixel_channel(seen[i], hue.second), back_b = (float)pixel_channel(behind[i], hue.second);
    float by_a = 1 - sign * (odd - a) / max_float(sign * (back_odd - back_a), 8);
    float by_b = 1 - sign * (odd - b) / max_float(sign * (back_odd - back_b), 8);
    float mean = (by_a + by_b) / 2, strict = max_float(by_a, by_b);
    float least = max_float(least_opacity(odd, back_odd, slack),
                            max_float(least_opacity(a, back_a, slack), least_opacity(b, back_b, slack)));
    float share = lean + (1 - lean) * ramp(strict, rise, rise + P(6, 0.5));
    float opacity = mean + (strict - mean) * share;
    opacity = least > 0 ? max_float(opacity, least) : opacity;
    cover[i] = (Level)(clamp_float(opacity, -1, 2) * FULL);
    luma[i] = (Level)(4 * luma_of((float)(pixel_channel(seen[i], 0) - pixel_channel(behind[i], 0)),
                                  (float)(pixel_channel(seen[i], 1) - pixel_channel(behind[i], 1)),
                                  (float)(pixel_channel(seen[i], 2) - pixel_channel(behind[i], 2))));
  }
}
VECTOR_KERNEL(measure, (const Matte *matte, Level *restrict cover, Level *restrict luma), (matte, cover, luma))

static bool allocate(Matte *matte, Error *error) {
  matte->planes = (Planes){matte->window.width + 2 * MATTE_PAD, matte->window.height + 2 * MATTE_PAD};
  matte->area = matte->planes.width * matte->planes.height;
  Level **levels[] = {&matte->cover,      &matte->luma,       &matte->kind,       &matte->planes.spare,
                      &matte->scratch[0], &matte->scratch[1], &matte->scratch[2], &matte->scratch[3]};
  size_t area = (size_t)matte->area, count = sizeof levels / sizeof *levels;
  size_t bytes = area * (2 * sizeof(Pixel) + sizeof(int) + count * sizeof(Level));
  if (!memory_reserve(bytes, error)) return false;
  matte->bytes = bytes;
  matte->seen = malloc(bytes);
  if (!matte->seen) return fail(error, "out of memory");
  matte->behind = matte->seen + area;
  matte->list = (int *)(matte->behind + area);
  for (size_t i = 0; i < count; i++) *levels[i] = (Level *)(matte->list + area) + i * area;
  return true;
}

static void pad(const Matte *matte, Pixel *pixels) {
  int width = matte->window.width, height = matte->window.height;
  size_t row_bytes = (size_t)matte->planes.width * sizeof(Pixel);
  for (int y = 0; y < height; y++) {
    Pixel *row = pixels + matte_row(matte, y);
    for (int i = 1; i <= MATTE_PAD; i++) {
      row[-i] = row[0];
      row[width - 1 + i] = row[width - 1];
    }
  }
  for (int i = 1; i <= MATTE_PAD; i++) {
    memcpy(&pixels[matte_row(matte, -i) - MATTE_PAD], &pixels[matte_row(matte, 0) - MATTE_PAD], row_bytes);
    memcpy(&pixels[matte_row(matte, height - 1 + i) - MATTE_PAD], &pixels[matte_row(matte, height - 1) - MATTE_PAD],
           row_bytes);
  }
}

// The colour under a clear pixel means nothing, so it counts as bare backdrop.
KERNEL_BODY void load_row_body(const Pixel *from, const Pixel *behind, Pixel *restrict seen, int count) {
  for (int x = 0; x < count; x++) {
    Pixel pixel = from[x], backdrop = behind[x];
    seen[x] = pixel_alpha(pixel) ? pixel : backdrop;
  }
}
VECTOR_KERNEL(load_row, (const Pixel *from, const Pixel *behind, Pixel *restrict seen, int count),
              (from, behind, seen, count))

bool matte_measure(Matte *matte, const Image *image, const Backdrop *backdrop, Error *error) {
  if (!allocate(matte, error)) return false;
  Rect window = matte->window;
  for (int y = 0; y < window.height; y++) {
    int row = matte_row(matte, y);
    backdrop_row(backdrop, window.x, window.y + y, window.width, matte->behind + row);
    load_row(image_row(image, window.y + y) + window.x, matte->behind + row, matte->seen + row, window.width);
  }
  pad(matte, matte->seen);
  pad(matte, matte->behind);
  measure(matte, matte->cover, matte->luma);
  return true;
}

void matte_free(Matte *matte) {
  free(matte->seen);
  memory_release(matte->bytes);
}
