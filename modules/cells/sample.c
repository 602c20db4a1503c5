#include "cells/sample.h"

#include <math.h>
#include <stdlib.h>

#include "cells/blur.h"
#include "core/memory.h"

// In levels. A pixel further than STRANGER from the main colour of a cell's middle belongs to a neighbour
// that reaches in. A cell whose brightness differs by EDGE from the next lies on an edge.
enum { STRANGER = 72, EDGE = 12 };
// In cells of fewer pixels across, such a stranger is more likely the work of blur.
#define LEAST_VOTING_PITCH 5.0
enum { PROBES = 9, NOISE_BINS = 256, NOISE_BINS_A_LEVEL = 8 };

// Premultiplied brightness, blue and red differences, and alpha: codecs blur colour more than brightness.
typedef struct {
  float at[4];
} Tone;

static Tone tone_of(Pixel pixel) {
  float alpha = (float)pixel_alpha(pixel), share = alpha / 255;
  float red = (float)pixel_channel(pixel, 0), blue = (float)pixel_channel(pixel, 2);
  float luma = 0.299F * red + 0.587F * (float)pixel_channel(pixel, 1) + 0.114F * blue;
  return (Tone){{luma * share, (blue - luma) * share, (red - luma) * share, alpha}};
}

static int level_of(float value) {
  return clamp_int((int)(value + 0.5F), 0, 255);
}

static Pixel pixel_from(Tone tone) {
  if (tone.at[3] < 127.5F) return 0;
  float scale = 255 / tone.at[3], luma = tone.at[0] * scale;
  float blue = luma + tone.at[1] * scale, red = luma + tone.at[2] * scale;
  return pixel_of(level_of(red), level_of((luma - 0.299F * red - 0.114F * blue) / 0.587F), level_of(blue),
                  255);
}

static float distance_of(Tone a, Tone b) {
  float sum = 0;
  for (int c = 0; c < 4; c++) sum += (a.at[c] - b.at[c]) * (a.at[c] - b.at[c]);
  return sum;
}

// Of some pixels spread over the window, the one that is most like the others.
static Tone main_tone(const Image *image, Window across, Window down) {
  Tone probes[PROBES];
  float sums[PROBES] = {0};
  for (int i = 0; i < PROBES; i++) {
    int column = i % 3, row = i / 3;
    int x = (int)(across.from + (across.to - across.from) * (2 * column + 1) / 6);
    int y = (int)(down.from + (down.to - down.from) * (2 * row + 1) / 6);
    probes[i] = tone_of(image_row(image, y)[x]);
    for (int j = 0; j < i; j++) {
      float distance = sqrtf(distance_of(probes[i], probes[j]));
      sums[i] += distance;
      sums[j] += distance;
    }
  }
  int best = PROBES / 2;
  for (int i = 0; i < PROBES; i++)
    if (sums[i] < sums[best]) best = i;
  return probes[best];
}

// Of the pixels that are like `main`, or of all without one.
static Tone mean_tone(const Image *image, Window across, Window down, const Tone *main) {
  Tone sum = {{0}};
  float total = 0;
  for (int y = down.first; y <= down.last; y++)
    for (int x = across.first; x <= across.last; x++) {
      Tone tone = tone_of(image_row(image, y)[x]);
      if (main && distance_of(tone, *main) > STRANGER * STRANGER) continue;
      float weight = window_weight(across, x) * window_weight(down, y);
      for (int c = 0; c < 4; c++) sum.at[c] += weight * tone.at[c];
      total += weight;
    }
  for (int c = 0; c < 4; c++) sum.at[c] /= total;
  return sum;
}

bool sample_exact(const Image *image, const Lines lines[2], Image *cells, Error *error) {
  if (!image_new_raw(cells, lines[0].cells, lines[1].cells, error)) return false;
  for (int y = 0; y < cells->height; y++) {
    const Pixel *row = image_row(image, window_of(&lines[1], y, 0, image->height).last);
    for (int x = 0; x < cells->width; x++)
      image_row(cells, y)[x] = row[window_of(&lines[0], x, 0, image->width).last];
  }
  return true;
}

// Each of the two has a plane for each channel.
static void find_means(const Image *image, const Lines lines[2], size_t area, float *middles, float *wholes) {
  size_t i = 0;
  bool votes = fmin(lines[0].pitch, lines[1].pitch) >= LEAST_VOTING_PITCH;
  for (int y = 0; y < lines[1].cells; y++) {
    Window down = window_of(&lines[1], y, WINDOW_MIDDLE, image->height);
    Window all_down = window_of(&lines[1], y, 1, image->height);
    for (int x = 0; x < lines[0].cells; x++, i++) {
      Window across = window_of(&lines[0], x, WINDOW_MIDDLE, image->width);
      Tone main = votes ? main_tone(image, across, down) : (Tone){{0}};
      Tone middle = mean_tone(image, across, down, votes ? &main : NULL);
      Tone whole = mean_tone(image, window_of(&lines[0], x, 1, image->width), all_down, NULL);
      for (size_t c = 0; c < 4; c++) {
        middles[c * area + i] = middle.at[c];
        wholes[c * area + i] = whole.at[c];
      }
    }
  }
}

static Tone tone_at(const float *planes, size_t area, size_t i) {
  return (Tone){{planes[i], planes[area + i], planes[2 * area + i], planes[3 * area + i]}};
}

// The median over the cells on edges; flat areas and backdrops are cleaner, and would hide it.
static double noise_of(const Image *cells, const float *values, const float *unexplained) {
  size_t area = image_area(cells), counts[NOISE_BINS] = {0}, total = 0;
  for (size_t i = 1; i < area; i++) {
    if (!cells->pixels[i] || fabsf(values[i] - values[i - 1]) < EDGE) continue;
    float off = sqrtf(distance_of(tone_at(unexplained, area, i), (Tone){{0}}));
    counts[min_int((int)(off * NOISE_BINS_A_LEVEL), NOISE_BINS - 1)]++;
    total++;
  }
  int bin = 0;
  for (size_t below = counts[0]; 2 * below < total;) below += counts[++bin];
  return (double)bin / NOISE_BINS_A_LEVEL;
}

bool sample_blurred(const Image *image, const Lines lines[2], Image *cells, double *noise, Error *error) {
  if (!image_new_raw(cells, lines[0].cells, lines[1].cells, error)) return false;
  size_t area = image_area(cells);
  float *middles = memory_array(8 * area, sizeof(float), error);
  if (!middles) return false;
  float *wholes = middles + 4 * area;
  find_means(image, lines, area, middles, wholes);
  bool done = true;
  for (size_t c = 0; done && c < 4; c++)
    done = blur_undo(&(Means){lines, {image->width, image->height}, middles + c * area, wholes + c * area},
                     error);
  for (size_t i = 0; i < area; i++) cells->pixels[i] = pixel_from(tone_at(middles, area, i));
  *noise = noise_of(cells, middles, wholes);
  free(middles);
  return done;
}
