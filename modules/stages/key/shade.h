// Finds which colour the backdrop is, from the pixels along a picture's edge.
#ifndef KEY_SHADE_H
#define KEY_SHADE_H

#include "core/image.h"

typedef struct {
  Pixel color; // solid; 0 if no pixel qualified
  float share; // of the edge that has about that colour
  float clear; // of the edge that is see-through already
} Shade;

// The commonest colour along the edge of `area` among those of the hint's hue, however dull or dark; among
// all if the hint is 0.
Shade shade_find(const Image *image, Rect area, Pixel hint);

// The same, among the colours close to one that an earlier frame's backdrop had.
Shade shade_find_again(const Image *image, Pixel earlier);

// The colour of the picture's backdrop, with no hint; 0 if nothing on its edge is plainly one.
Pixel shade_guess(const Image *image);

#endif
