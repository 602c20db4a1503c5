// Another tool's matte, as the share of each pixel that it covers.
#ifndef SHAPE_COVER_H
#define SHAPE_COVER_H

#include "core/image.h"

// How a picture holds a matte. An opaque one in colour holds none, and covers everything.
typedef enum { COVER_ALPHA, COVER_GREY, COVER_COLOR } CoverKind;

// Makes an image whose alpha is the matte. The caller frees it.
bool cover_read(Image *cover, CoverKind *kind, const Image *picture, Error *error);

// Makes a copy of the image with its alpha multiplied by that of a cover of the same size. The caller frees
// it.
bool cover_apply(Image *result, const Image *image, const Image *cover, Error *error);

#endif
