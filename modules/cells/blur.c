#include "cells/blur.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

// The standard deviations that are tried, in cells. Beyond the last, undoing a blur mostly adds noise.
enum { BLUR_STEPS = 14 };
#define BLUR_STEP 0.03
// The strengths of the correction that are tried, and the share of the plain one's roughness that they must
// be under.
enum { STRENGTH_STEPS = 10 };
#define STRENGTH_STEP 0.15F
#define CLEARLY 0.98
// Cells that differ by fewer levels are about equal.
#define EQUAL 3.0F

// The shares of its two neighbours in a cell's mean.
typedef struct {
  float before, after;
} Leak;

typedef struct {
  Leak *leaks;
  float *factors, *sharp, *blurred;
} Work;

Window window_of(const Lines *lines, int cell, double share, int length) {
  double low = fmax(lines->at[cell], 0), high = fmin(lines->at[cell + 1], length);
  double middle = fmin(fmax((low + high) / 2, 0.5), length - 0.5), half = fmax((high - low) * share, 1) / 2;
  Window window = {fmax(middle - half, 0), fmin(middle + half, length)};
  window.first = (int)window.from;
  window.last = (int)ceil(window.to) - 1;
  return window;
}

// The share of a blur that reaches further than `distance` to one side. Three box blurs stand for the
// Gaussian.
static double tail(double distance, double deviation) {
  double t = fabs(distance) / (2 * deviation), rest = fmax(1.5 - t, 0);
  double share = t < 0.5 ? 0.5 - t * (0.75 - t * t / 3) : rest * rest * rest / 6;
  return distance < 0 ? 1 - share : share;
}

static void find_leaks(const Lines *lines, int length, double share, double blur, Leak *leaks) {
  // A cell keeps most of itself, so that the equations always have a solution.
  const double most = 0.24;
  for (int cell = 0; cell < lines->cells; cell++) {
    Window window = window_of(lines, cell, share, length);
    double before = 0, after = 0, width = window.to - window.from;
    for (int i = window.first; i <= window.last; i++) {
      before += window_weight(window, i) * tail(i + 0.5 - lines->at[cell], blur * lines->pitch);
      after += window_weight(window, i) * tail(lines->at[cell + 1] - i - 0.5, blur * lines->pitch);
    }
    leaks[cell].before = cell > 0 ? (float)fmin(before / width, most) : 0;
    leaks[cell].after = cell < lines->cells - 1 ? (float)fmin(after / width, most) : 0;
  }
}

static void mix(float *values, size_t step, int count, const Leak *leaks) {
  float before = 0;
  for (int i = 0; i < count; i++, values += step) {
    float own = *values, after = i + 1 < count ? values[step] : 0;
    *values += leaks[i].before * (before - own) + leaks[i].after * (after - own);
    before = own;
  }
}

// The inverse of mix: a tridiagonal system.
static void unmix(float *values, size_t step, int count, const Leak *leaks, float *factors) {
  float value = 0, factor = 0;
  for (int i = 0; i < count; i++) {
    float scale = 1 / (1 - leaks[i].before - leaks[i].after - leaks[i].before * factor);
    factors[i] = factor = leaks[i].after * scale;
    values[(size_t)i * step] = value = (values[(size_t)i * step] - leaks[i].before * value) * scale;
  }
  for (int i = count - 2; i >= 0; i--)
    values[(size_t)i * step] = value = values[(size_t)i * step] - factors[i] * value;
}

// Leaves the sharp values in `work`, with the whole means that they would give. Returns how far off those
// are.
static double try_blur(const Means *means, double blur, Work *work) {
  size_t width = (size_t)means->lines[0].cells, area = width * (size_t)means->lines[1].cells;
  for (int forward = 0; forward < 2; forward++) {
    float *values = forward ? work->blurred : work->sharp;
    memcpy(values, forward ? work->sharp : means->middles, area * sizeof(float));
    for (int axis = 0; axis < 2; axis++) {
      const Lines *lines = &means->lines[axis];
      find_leaks(lines, means->lengths[axis], forward ? 1 : WINDOW_MIDDLE, blur, work->leaks);
      for (size_t line = 0; line < (size_t)means->lines[!axis].cells; line++) {
        float *start = values + line * (axis ? 1 : width);
        if (forward)
          mix(start, axis ? width : 1, lines->cells, work->leaks);
        else
          unmix(start, axis ? width : 1, lines->cells, work->leaks, work->factors);
      }
    }
  }
  double sum = 0;
  for (size_t i = 0; i < area; i++) sum += fabsf(work->blurred[i] - means->wholes[i]);
  return sum;
}

// How far from equal neighbouring cells are with that strength of the correction, where it matters.
static double roughness(const Means *means, const float *sharp, float strength) {
  size_t width = (size_t)means->lines[0].cells, area = width * (size_t)means->lines[1].cells;
  double sum = 0;
  for (size_t i = width + 1; i < area; i++)
    for (int axis = 0; axis < 2; axis++) {
      size_t before = i - (axis ? width : 1);
      float step = means->middles[i] - means->middles[before], change = sharp[i] - sharp[before] - step;
      float off = fabsf(step + strength * change);
      if (fabsf(change) > EQUAL) sum += off / (off + EQUAL);
    }
  return sum;
}

// Not every blur is a Gaussian: a cubic enlargement keeps the middles of its cells, and a codec smears
// further. The right strength makes the cells of one colour equal again.
static float best_strength(const Means *means, const float *sharp) {
  float best = 1;
  double least = roughness(means, sharp, best) * CLEARLY;
  for (int step = 0; step <= STRENGTH_STEPS; step++) {
    double rough = roughness(means, sharp, (float)step * STRENGTH_STEP);
    if (rough >= least) continue;
    least = rough;
    best = (float)step * STRENGTH_STEP;
  }
  return best;
}

bool blur_undo(Means *means, Error *error) {
  size_t area = (size_t)means->lines[0].cells * (size_t)means->lines[1].cells;
  size_t side = (size_t)max_int(means->lines[0].cells, means->lines[1].cells);
  Work work = {memory_array(side, sizeof(Leak), error), memory_array(side, sizeof(float), error),
               memory_array(area, sizeof(float), error), memory_array(area, sizeof(float), error)};
  bool done = work.leaks && work.factors && work.sharp && work.blurred;
  if (done) {
    double least = INFINITY;
    int best = 1;
    for (int step = 1; step <= min_int(BLUR_STEPS, best + 3); step++) {
      double off = try_blur(means, step * BLUR_STEP, &work);
      if (off >= least) continue;
      least = off;
      best = step;
    }
    try_blur(means, best * BLUR_STEP, &work);
    float strength = best_strength(means, work.sharp);
    for (size_t i = 0; i < area; i++) {
      means->middles[i] += strength * (work.sharp[i] - means->middles[i]);
      means->wholes[i] -= work.blurred[i];
    }
  }
  free(work.leaks);
  free(work.factors);
  free(work.sharp);
  free(work.blurred);
  return done;
}
