// Where the warped pictures still differ, a fade would show both. So a pixel there changes at one moment:
// when the edge between its two colours, on its way from its place in one picture to its place in the other,
// passes over it. A part that only one picture has shrinks or grows. A change with no sharp edge fades.
#include <stdlib.h>

#include "core/memory.h"
#include "motion/field.h"
#include "motion/morph.h"

// Levels of difference up to which a fade shows no double image, and from which none is left.
#define FAINT 20.0f
#define PLAIN 50.0f

enum { RAYS = 16, NEAR = 3 };
static const Vector DIRECTIONS[RAYS / 4] = {{1, 0}, {0.924f, 0.383f}, {0.707f, 0.707f}, {0.383f, 0.924f}};

typedef struct {
  float distance;  // in pixels
  float steepness; // the part of the whole change that one pixel makes there; 0 if there is no edge
} Crossing;

// 0 for the pixel's own tone, and 1 for the other.
static float progress(const Image *image, Vector place, Tone own, Tone axis) {
  return tone_dot(tone_of(image_get(image, nearest_int(place[0]), nearest_int(place[1]))) - own, axis);
}

// The nearest place at which the image is more like `other` than like its own tone at `start`.
static Crossing nearest_crossing(const Image *image, Vector start, Tone own, Tone other, int reach) {
  Tone axis = (other - own) / tone_dot(other - own, other - own);
  Crossing best = {(float)reach, 0};
  for (int last = 0, radius = 1; radius <= reach && best.steepness == 0;
       last = radius, radius += 1 + radius / 6) {
    for (int ray = 0; ray < RAYS; ray++) {
      Vector way = DIRECTIONS[ray / 4];
      way = (ray % 2 ? (Vector){-way[1], way[0]} : way) * (ray % 4 < 2 ? 1.0f : -1.0f);
      float after = progress(image, start + way * (float)radius, own, axis);
      if (after <= 0.5f) continue;
      float rise = after - progress(image, start + way * (float)last, own, axis);
      float distance = (float)radius - (float)(radius - last) * (after - 0.5f) / rise;
      if (distance < best.distance) best = (Crossing){distance, clamp_float(rise, 0, 1)};
    }
  }
  return best;
}

// How much of the second picture the pixel takes.
static float share_at(const Image *first, const Image *second, int x, int y, float time, int reach) {
  if (image_row(first, y)[x] == image_row(second, y)[x]) return time;
  Tone a = tone_of(image_row(first, y)[x]), b = tone_of(image_row(second, y)[x]);
  float contrast = clamp_float((tone_distance(a, b) - FAINT) / (PLAIN - FAINT), 0, 1);
  if (contrast == 0) return time;
  Crossing leaving = nearest_crossing(first, vector_at(x, y), a, b, reach);
  Crossing arriving = nearest_crossing(second, vector_at(x, y), b, a, reach);
  float path = leaving.distance + arriving.distance;
  float speed = path * (leaving.steepness > arriving.steepness ? leaving.steepness : arriving.steepness);
  if (speed <= 1) return time;
  float moment = 0.5f + (leaving.distance / path - 0.5f) * (1 - 1 / speed);
  return time + (clamp_float(0.5f + (time - moment) * speed, 0, 1) - time) * contrast;
}

static bool is_faint(Pixel a, Pixel b) {
  return a == b || tone_distance(tone_of(a), tone_of(b)) <= FAINT;
}

// Noise decides the moment where there is no edge nearby, which would speckle a part that changes its colour.
// So a pixel takes the median share of those round it that make the same change.
static float median_share(const Image *first, const Image *second, const float *shares, int x, int y) {
  Tone a = tone_of(image_row(first, y)[x]), b = tone_of(image_row(second, y)[x]);
  float sorted[(2 * NEAR + 1) * (2 * NEAR + 1)] = {0};
  int count = 0;
  for (int row = max_int(y - NEAR, 0); row <= min_int(y + NEAR, first->height - 1); row++) {
    for (int column = max_int(x - NEAR, 0); column <= min_int(x + NEAR, first->width - 1); column++) {
      float unlike = tone_distance(a, tone_of(image_row(first, row)[column])) +
                     tone_distance(b, tone_of(image_row(second, row)[column]));
      if (unlike > tone_distance(a, b) / 2) continue;
      float share = shares[(size_t)row * (size_t)first->width + (size_t)column];
      int at = count++;
      for (; at > 0 && sorted[at - 1] > share; at--) sorted[at] = sorted[at - 1];
      sorted[at] = share;
    }
  }
  return sorted[count / 2];
}

bool morph_mix(Image *mixed, const Image *first, const Image *second, float time, int reach, Error *error) {
  float *shares = memory_array(image_area(mixed), sizeof *shares, error), *next = shares;
  if (!shares) return false;
  for (int y = 0; y < mixed->height; y++)
    for (int x = 0; x < mixed->width; x++) *next++ = share_at(first, second, x, y, time, reach);
  for (int y = 0; y < mixed->height; y++) {
    const Pixel *a = image_row(first, y), *b = image_row(second, y);
    for (int x = 0; x < mixed->width; x++) {
      float share = is_faint(a[x], b[x]) ? time : median_share(first, second, shares, x, y);
      image_row(mixed, y)[x] =
          a[x] == b[x] ? a[x] : tone_pixel(tone_of(a[x]) * (1 - share) + tone_of(b[x]) * share);
    }
  }
  free(shares);
  return true;
}
