// Lossy palettes, from the pngquant program: its library is under the GPL, so it is not linked.
#ifndef CODEC_PNGQUANT_H
#define CODEC_PNGQUANT_H

#include "core/image.h"

// Gives the images one palette of at most `colors`, with a place in it for clear, which a page needs between
// its pieces. Clear pixels stay clear. Images that fit such a palette already are left as they are.
bool pngquant_images(Image *images, int count, int colors, bool dither, Error *error);

#endif
