// A picture between two others, made by moving their parts and not by fading them.
#ifndef MOTION_MORPH_H
#define MOTION_MORPH_H

#include "core/image.h"

// Makes the image that is `time` of the way, from 0 to 1, between two of one size. On failure it may still
// have to be freed.
bool morph(Image *between, const Image *first, const Image *second, float time, Error *error);

// Mixes two images that have been warped onto each other into a third of their size. An edge that still
// lies apart in the two, by up to `reach` pixels, is drawn once.
bool morph_mix(Image *mixed, const Image *first, const Image *second, float time, int reach, Error *error);

#endif
