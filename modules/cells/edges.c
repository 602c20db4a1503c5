#include "cells/edges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

// Slopes are in levels a pixel. Of pure noise, about 1% is steeper than three times its lower quartile. In
// busy art that quartile is an edge itself, hence the upper bound.
enum { NOISE_FACTOR = 3, LEAST_NOISE = 4, MOST_NOISE = 20, NOISE_STRIDE = 8 };
// A steeper slope counts no more, so that an outline does not outvote all that is inside it.
#define STEEP 48.0F

typedef struct {
  const Image *image;
  int axis, length, lines;
  int16_t *values; // three neighbouring lines, premultiplied, each channel by itself
  float *slopes;   // slopes[i] lies between pixels i - 1 and i
} Scan;

bool edges_new(Edges *edges, int length, Error *error) {
  edges->length = length;
  edges->weights = memory_array((size_t)edges_bins(edges), sizeof(float), error);
  return edges->weights != NULL;
}

static bool differ(Pixel a, Pixel b) {
  return a != b && pixel_alpha(a | b) != 0;
}

bool edges_exact(const Image *image, int axis, Edges *edges, Error *error) {
  if (!edges_new(edges, axis ? image->height : image->width, error)) return false;
  for (int y = axis; y < image->height; y++) {
    const Pixel *row = image_row(image, y), *before = image_row(image, y - axis);
    for (int x = 1 - axis; x < image->width; x++)
      if (differ(row[x], before[x - 1 + axis])) edges->weights[(size_t)(axis ? y : x) * EDGE_BINS] = 1;
  }
  return true;
}

int edges_least_gap(const Edges *edges) {
  int least = edges->length;
  for (int at = 1, last = 0; at < edges->length; at++) {
    if (edges->weights[(size_t)at * EDGE_BINS] == 0) continue;
    if (last) least = min_int(least, at - last);
    last = at;
  }
  return least;
}

static void load_line(Scan *scan, int line) {
  size_t length = (size_t)scan->length, width = (size_t)scan->image->width;
  size_t inside = (size_t)clamp_int(line, 0, scan->lines - 1), step = scan->axis ? width : 1;
  const Pixel *pixels = scan->image->pixels + inside * (scan->axis ? 1 : width);
  int16_t *values = scan->values + (size_t)((line + 3) % 3) * 4 * length;
  for (size_t i = 0; i < length; i++) {
    Pixel pixel = pixels[i * step];
    int alpha = pixel_alpha(pixel);
    for (int c = 0; c < 3; c++)
      values[(size_t)c * length + i] = (int16_t)(pixel_channel(pixel, c) * alpha / 255);
    values[3 * length + i] = (int16_t)alpha;
  }
}

// Of the mean of the three lines, which has less noise.
static void find_slopes(Scan *scan) {
  size_t length = (size_t)scan->length;
  float *slopes = scan->slopes;
  for (size_t i = 1; i < length; i++) slopes[i] = 0;
  for (size_t channel = 0; channel < 4; channel++) {
    const int16_t *a = scan->values + channel * length, *b = a + 4 * length, *c = b + 4 * length;
    for (size_t i = 1; i < length; i++) {
      float step = (float)(a[i] + b[i] + c[i] - a[i - 1] - b[i - 1] - c[i - 1]);
      slopes[i] += step * step;
    }
  }
  for (size_t i = 1; i < length; i++) slopes[i] = sqrtf(slopes[i]) / 3;
}

static float noise_of(Scan *scan) {
  int64_t counts[MOST_NOISE + 1] = {0}, total = 0;
  for (int line = 0; line < scan->lines; line += NOISE_STRIDE) {
    for (int near = -1; near <= 1; near++) load_line(scan, line + near);
    find_slopes(scan);
    const int16_t *alphas = scan->values + 3 * (size_t)scan->length;
    for (int i = 1; i < scan->length; i++) {
      if (alphas[i] < 128) continue;
      counts[min_int((int)(scan->slopes[i] * NOISE_FACTOR), MOST_NOISE)]++;
      total++;
    }
  }
  int level = 0;
  for (int64_t below = counts[0]; 4 * below < total;) below += counts[++level];
  return (float)max_int(level, LEAST_NOISE);
}

// Returns the steepest.
static float add_peaks(const Scan *scan, float noise, Edges *edges) {
  const float *slopes = scan->slopes;
  float steepest = 0;
  for (int i = 1; i < scan->length; i++) {
    float left = slopes[i - 1], top = slopes[i], right = slopes[i + 1];
    if (top <= noise || top < left || top <= right) continue;
    float place = ((float)i + (right - left) / (2 * (2 * top - left - right))) * EDGE_BINS;
    float weight = fminf(top - noise, STEEP) / STEEP;
    int bin = (int)place;
    edges->weights[bin] += weight * ((float)bin + 1 - place);
    edges->weights[bin + 1] += weight * (place - (float)bin);
    steepest = fmaxf(steepest, top);
  }
  return steepest;
}

bool edges_blurred(const Image *image, int axis, Edges *edges, Error *error) {
  Scan scan = {image, axis, axis ? image->height : image->width, axis ? image->width : image->height};
  scan.values = memory_array((size_t)scan.length * 12, sizeof(int16_t), error);
  scan.slopes = memory_array((size_t)scan.length + 1, sizeof(float), error);
  bool done = scan.values && scan.slopes && edges_new(edges, scan.length, error);
  if (done) {
    float noise = noise_of(&scan), steepest = 0;
    load_line(&scan, -1);
    load_line(&scan, 0);
    for (int line = 0; line < scan.lines; line++) {
      load_line(&scan, line + 1);
      find_slopes(&scan);
      steepest = fmaxf(steepest, add_peaks(&scan, noise, edges));
    }
    // Grain, or the bands in a gradient, and no edge at all.
    if (steepest < 2 * noise) memset(edges->weights, 0, (size_t)edges_bins(edges) * sizeof(float));
  }
  free(scan.values);
  free(scan.slopes);
  return done;
}
