// Lossy WebP keeps one chroma sample for four pixels, and its decoder blends the nearest four. With a border
// of one pixel, a piece's outermost pixels would take on the colour of the piece beside it.
#ifndef CODEC_SEAMS_H
#define CODEC_SEAMS_H

#include "core/image.h"

// The chroma of limited-range BT.601, at half the image's size.
typedef struct {
  uint8_t *u, *v;
  int stride;
} Planes;

// Refits the planes where visible borders meet, so that what the decoder makes of them is nearest to the
// pieces' own pixels. `in_piece` has a byte for each pixel. Elsewhere the planes stay as they are.
bool seams_refit(Planes planes, const Image *image, const uint8_t *in_piece, Error *error);

#endif
