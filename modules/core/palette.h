// The distinct colours of images that have at most 256.
#ifndef CORE_PALETTE_H
#define CORE_PALETTE_H

#include "core/image.h"

enum { PALETTE_COLORS = 256, PALETTE_SLOTS = 1024 };

// A zeroed Palette is empty.
typedef struct {
  int count;
  Pixel colors[PALETTE_COLORS];  // in the order in which they were added
  uint16_t slots[PALETTE_SLOTS]; // a hash table of indices plus one
} Palette;

// The colour's index, which is new if need be; -1 if the palette is full without it.
int palette_add(Palette *palette, Pixel color);

// Adds the colours of a part of an image. False if they do not all fit.
bool palette_add_pixels(Palette *palette, const Image *image, Rect rect);

#endif
