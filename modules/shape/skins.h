// Onion skins: silhouettes added up as coloured light.
#ifndef SHAPE_SKINS_H
#define SHAPE_SKINS_H

#include "core/image.h"

typedef struct {
  const Image *image;
  int x, y; // of its corner in the picture
  Pixel tint;
} Skin;

// Paints the whole picture, which the caller owns. Each channel runs from the ground's, where no skin has
// ink, to 255, where all have: so agreement is white whatever the tints.
bool skins_add(Image *picture, const Skin *skins, int count, Pixel ground, Error *error);

#endif
