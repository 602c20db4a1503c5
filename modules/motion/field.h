// What motion is measured on and in: small premultiplied pictures, and fields of one vector a pixel.
#ifndef MOTION_FIELD_H
#define MOTION_FIELD_H

#include <math.h>

#include "core/image.h"

// Premultiplied red, green and blue, and alpha, from 0 to 255.
typedef float Tone __attribute__((vector_size(16)));
// x and y, in pixels.
typedef float Vector __attribute__((vector_size(8)));

// Both are for free().
typedef struct {
  int width, height;
  Tone *at;
} Tones;

typedef struct {
  int width, height;
  Vector *at;
} Field;

bool tones_new(Tones *tones, int width, int height, Error *error);
bool field_new(Field *field, int width, int height, Error *error);

// A part of an image, each square of `factor` pixels averaged into one.
bool tones_of(Tones *tones, const Image *image, Rect part, int factor, Error *error);
bool tones_halved(Tones *half, const Tones *whole, Error *error);

// Interpolated linearly. The edge repeats.
Tone tones_sample(const Tones *tones, Vector place);
Vector field_sample(const Field *field, Vector place);

static inline float clamp_float(float value, float low, float high) {
  return value < low ? low : value > high ? high : value;
}

static inline Vector vector_at(int x, int y) {
  return (Vector){(float)x, (float)y};
}

static inline float vector_length(Vector vector) {
  return sqrtf(vector[0] * vector[0] + vector[1] * vector[1]);
}

static inline int nearest_int(float value) {
  return (int)(value < 0 ? value - 0.5f : value + 0.5f);
}

static inline float tone_dot(Tone a, Tone b) {
  Tone product = a * b;
  return (product[0] + product[1]) + (product[2] + product[3]);
}

static inline float tone_distance(Tone a, Tone b) {
  return sqrtf(tone_dot(a - b, a - b));
}

static inline Tone tone_of(Pixel pixel) {
  Tone straight = {(float)pixel_channel(pixel, 0), (float)pixel_channel(pixel, 1),
                   (float)pixel_channel(pixel, 2), 255};
  return straight * (float)pixel_alpha(pixel) / 255;
}

Pixel tone_pixel(Tone tone);

static inline Tone tones_get(const Tones *tones, int x, int y) {
  return tones->at[clamp_int(y, 0, tones->height - 1) * tones->width + clamp_int(x, 0, tones->width - 1)];
}

static inline Vector field_get(const Field *field, int x, int y) {
  return field->at[clamp_int(y, 0, field->height - 1) * field->width + clamp_int(x, 0, field->width - 1)];
}

static inline Pixel image_get(const Image *image, int x, int y) {
  return image_row(image, clamp_int(y, 0, image->height - 1))[clamp_int(x, 0, image->width - 1)];
}

#endif
