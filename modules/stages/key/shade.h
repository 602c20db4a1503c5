// Finds which colour the backdrop is, from the pixels along a picture's edge.
#ifndef KEY_SHADE_H
#define KEY_SHADE_H

#include "core/image.h"

typedef struct {
  Pixel color;  // solid; 0 if no pixel qualified
  float share;  // of the edge that has about that colour
  float clear;  // of the edge that is not opaque
} Shade;

// The commonest colour along the edge of `area` among those that resemble `hint`; among all if that is 0.
Shade shade_find(const Image *image, Rect area, Pixel hint);

// Whether a colour could be what someone means by `hint`: the same hue, however dull or dark.
bool shade_resembles(Pixel color, Pixel hint);

#endif
