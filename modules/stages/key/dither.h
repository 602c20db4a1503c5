// A GIF shows a smooth backdrop as a pattern of a few colours, which may lie far apart.
#ifndef KEY_DITHER_H
#define KEY_DITHER_H

#include "core/image.h"

// If the picture has a palette and the backdrop along its edge is dithered, gives all of that backdrop one
// colour. Other references to the image keep their pixels.
// `shade` then becomes that colour.
bool dither_flatten(Image *picture, Pixel *shade, Error *error);

#endif
