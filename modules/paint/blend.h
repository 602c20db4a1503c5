// How paint meets a pixel. Colour is weighted by alpha while it is mixed, so what lies under alpha 0 never
// shows as a fringe.
#ifndef PAINT_BLEND_H
#define PAINT_BLEND_H

#include "core/image.h"

typedef enum {
  BLEND_OVER,
  BLEND_UNDER,
  BLEND_ATOP,
  BLEND_ADD,
  BLEND_MULTIPLY,
  BLEND_ERASE,
  BLEND_MASK
} Blend;

// The blends' names in the order of the enum, ended by NULL.
extern const char *const blend_names[];

// Premultiplied red, green and blue, and alpha, each from 0 to 1.
typedef struct {
  float channels[4];
} Tint;

Tint tint_of(Pixel pixel);

// Lays `amount` (0 to 1) of the paint on a pixel. No paint changes no byte, except with BLEND_MASK.
Pixel blend_pixel(Pixel pixel, Tint paint, float amount, Blend blend);

#endif
