// Weighted least squares by Gauss-Seidel sweeps, over the chroma samples that reach a visible border pixel.
#include "codec/seams.h"

#include <stdlib.h>

#include "core/memory.h"

// A border pixel shows only when a piece is filtered, and then faintly.
static const float BORDER_WEIGHT = 0.25F;
// Holds a sample near libwebp's own value where the pixels leave it free, as large swings cost bytes.
static const float STIFFNESS = 0.05F;
enum { SWEEPS = 4 };

typedef struct {
  Planes planes;
  const Image *image;
  const uint8_t *in_piece;
  int columns, rows; // of chroma
} Fit;

typedef struct {
  float u, v;
} Chroma;

typedef struct {
  int column, row;
  Chroma start;
} Sample;

static uint8_t to_byte(float value) {
  return (uint8_t)clamp_int((int)(value + 0.5F), 0, 255);
}

static Chroma chroma_of(Pixel pixel) {
  float r = (float)pixel_channel(pixel, 0), g = (float)pixel_channel(pixel, 1),
        b = (float)pixel_channel(pixel, 2);
  return (Chroma){128 - 0.1483F * r - 0.2911F * g + 0.4394F * b,
                  128 + 0.4394F * r - 0.3679F * g - 0.0715F * b};
}

static Chroma decoded_chroma(const Fit *fit, int x, int y) {
  int near_x = x / 2, far_x = clamp_int(near_x + (x & 1 ? 1 : -1), 0, fit->columns - 1);
  int near_y = y / 2 * fit->planes.stride;
  int far_y = clamp_int(y / 2 + (y & 1 ? 1 : -1), 0, fit->rows - 1) * fit->planes.stride;
  float blended[2];
  for (int c = 0; c < 2; c++) {
    const uint8_t *plane = c ? fit->planes.v : fit->planes.u;
    int sum = 9 * plane[near_y + near_x] + 3 * (plane[near_y + far_x] + plane[far_y + near_x]) +
              plane[far_y + far_x];
    blended[c] = (float)sum / 16;
  }
  return (Chroma){blended[0], blended[1]};
}

static float weight_at(const Fit *fit, int x, int y) {
  if (!pixel_alpha(image_row(fit->image, y)[x])) return 0;
  return fit->in_piece[(size_t)y * (size_t)fit->image->width + (size_t)x] ? 1 : BORDER_WEIGHT;
}

// The pixels that a sample takes part in.
static Rect reach_of(const Fit *fit, int column, int row) {
  return rect_intersection((Rect){2 * column - 1, 2 * row - 1, 4, 4}, image_rect(fit->image));
}

static bool reaches_border(const Fit *fit, int column, int row) {
  Rect reach = reach_of(fit, column, row);
  for (int y = reach.y; y < reach.y + reach.height; y++)
    for (int x = reach.x; x < reach.x + reach.width; x++)
      if (weight_at(fit, x, y) == BORDER_WEIGHT) return true;
  return false;
}

static void refit_chroma(const Fit *fit, Sample sample) {
  static const float shares[4] = {0.25F, 0.75F, 0.75F, 0.25F};
  int at = sample.row * fit->planes.stride + sample.column;
  Chroma now = {fit->planes.u[at], fit->planes.v[at]};
  Chroma pull = {STIFFNESS * (sample.start.u - now.u), STIFFNESS * (sample.start.v - now.v)};
  float total = STIFFNESS;
  Rect reach = reach_of(fit, sample.column, sample.row);
  for (int y = reach.y; y < reach.y + reach.height; y++) {
    for (int x = reach.x; x < reach.x + reach.width; x++) {
      float share = shares[x - 2 * sample.column + 1] * shares[y - 2 * sample.row + 1];
      float weight = share * weight_at(fit, x, y);
      if (weight == 0) continue;
      Chroma want = chroma_of(image_row(fit->image, y)[x]), got = decoded_chroma(fit, x, y);
      pull.u += weight * (want.u - got.u);
      pull.v += weight * (want.v - got.v);
      total += weight * share;
    }
  }
  fit->planes.u[at] = to_byte(now.u + pull.u / total);
  fit->planes.v[at] = to_byte(now.v + pull.v / total);
}

bool seams_refit(Planes planes, const Image *image, const uint8_t *in_piece, Error *error) {
  Fit fit = {planes, image, in_piece, (image->width + 1) / 2, (image->height + 1) / 2};
  Sample *samples = NULL;
  size_t count = 0, capacity = 0;
  for (int row = 0; row < fit.rows; row++) {
    for (int column = 0; column < fit.columns; column++) {
      if (!reaches_border(&fit, column, row)) continue;
      if (!memory_grow(&samples, &capacity, count + 1, sizeof *samples, error)) {
        free(samples);
        return false;
      }
      int at = row * planes.stride + column;
      samples[count++] = (Sample){column, row, {planes.u[at], planes.v[at]}};
    }
  }
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (size_t i = 0; i < count; i++) refit_chroma(&fit, samples[i]);
  free(samples);
  return true;
}
