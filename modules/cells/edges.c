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
// A smooth enlargement gives an edge a flat top: the slopes that differ from its steepest by less than this
// share.
#define FLAT_TOP 0.25F
enum { WIDEST_TOP = 64 };

typedef struct {
  const Image *image;
  int axis, span, length, lines;
  int16_t *values; // three neighbouring lines, premultiplied, each channel by itself
  float *slopes;   // slopes[i] lies between pixels i - 1 and i
  float *steps;    // three times the slope in each channel, with its sign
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
  size_t length = (size_t)scan->length, span = (size_t)scan->span;
  float *slopes = scan->slopes;
  for (size_t i = 1; i < length; i++) slopes[i] = 0;
  for (size_t channel = 0; channel < 4; channel++) {
    const int16_t *a = scan->values + channel * length, *b = a + 4 * length, *c = b + 4 * length;
    for (size_t i = span; i + span <= length; i++) {
      size_t from = i - span, to = i + span - 1;
      float step = (float)(a[to] + b[to] + c[to] - a[from] - b[from] - c[from]);
      scan->steps[channel * length + i] = step;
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

// Above 0 if the slope at one place is on the flat top round the other.
static float likeness(const Scan *scan, int at, int top) {
  if (scan->slopes[at] == 0) return 0;
  float sum = 0;
  for (size_t channel = 0; channel < 4; channel++) {
    const float *steps = scan->steps + channel * (size_t)scan->length;
    sum += (steps[at] - steps[top]) * (steps[at] - steps[top]);
  }
  return FLAT_TOP * scan->slopes[top] - sqrtf(sum) / 3;
}

// The middle of the edge whose steepest slope is slopes[i]; 0 if it is only a ripple on a steeper one.
static float middle_of(const Scan *scan, int i) {
  const float *slopes = scan->slopes;
  float top = slopes[i], sum = 0, moment = 0;
  int first = i, last = i;
  while (likeness(scan, first - 1, i) > 0 && i - first < WIDEST_TOP)
    if (slopes[--first] > top) return 0;
  while (likeness(scan, last + 1, i) > 0 && last - i < WIDEST_TOP)
    if (slopes[++last] >= top) return 0;
  if (last - first < 2)
    return (float)i + (slopes[i + 1] - slopes[i - 1]) / (2 * (2 * top - slopes[i - 1] - slopes[i + 1]));
  for (int at = first; at <= last; at++) {
    sum += likeness(scan, at, i);
    moment += likeness(scan, at, i) * (float)(at - i);
  }
  return (float)i + moment / sum;
}

// Returns the steepest.
static float add_peaks(const Scan *scan, float noise, Edges *edges) {
  const float *slopes = scan->slopes;
  float steepest = 0;
  for (int i = 1; i < scan->length; i++) {
    float top = slopes[i];
    if (top <= noise || top < slopes[i - 1] || top <= slopes[i + 1]) continue;
    float place = middle_of(scan, i) * EDGE_BINS;
    if (place == 0) continue;
    // Squared, so that the faint ringing of a sharpened edge counts for little.
    float strength = fminf(top - noise, STEEP) / STEEP, weight = strength * strength;
    int bin = (int)place;
    edges->weights[bin] += weight * ((float)bin + 1 - place);
    edges->weights[bin + 1] += weight * (place - (float)bin);
    steepest = fmaxf(steepest, top);
  }
  return steepest;
}

bool edges_blurred(const Image *image, int axis, int span, Edges *edges, Error *error) {
  Scan scan = {image, axis, span, axis ? image->height : image->width, axis ? image->width : image->height};
  scan.values = memory_array((size_t)scan.length * 12, sizeof(int16_t), error);
  scan.slopes = memory_array((size_t)scan.length + 1, sizeof(float), error);
  scan.steps = memory_array((size_t)scan.length * 4, sizeof(float), error);
  bool done = scan.values && scan.slopes && scan.steps && edges_new(edges, scan.length, error);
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
  free(scan.steps);
  return done;
}
