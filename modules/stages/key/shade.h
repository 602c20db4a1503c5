// Finds which colour the backdrop is, from the pixels along a picture's edge.
#ifndef KEY_SHADE_H
#define KEY_SHADE_H

#include "core/image.h"

typedef struct {
  Pixel color; // solid; 0 if no pixel qualified
  float share; // of the edge that has about that colour
  float clear; // of the edge that is see-through already
} Shade;

// The commonest colour along the edge of `area` among those of the hint's hue, however dull or dark, or
// near to a hint that has no hue; among all if the hint is 0.
Shade shade_find(const Image *image, Rect area, Pixel hint);

// The same, among the colours close to one that an earlier frame's backdrop had.
Shade shade_find_again(const Image *image, Rect area, Pixel earlier);

// The colour of the picture's vivid backdrop, with no hint; 0 if nothing on its edge is plainly one.
Pixel shade_guess(const Image *image);

// Whether it is magenta, green or blue; and whether it is a bright one.
bool shade_has_screen_hue(Pixel shade);
bool shade_is_screen(Pixel shade);

// Whether it is about white, grey or black.
bool shade_is_neutral(Pixel shade);

// The word for it and a space, as in "grey "; or "" if it is none of the usual backdrops.
const char *shade_name(Pixel shade);

#endif
