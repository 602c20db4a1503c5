// What lies beyond a frame's cell when it is drawn.
#ifndef CORE_TILE_H
#define CORE_TILE_H

#include "core/image.h"

// Whether the picture looks made to touch others: one of its sides is solid from end to end, or two
// opposite sides are solid in the same places, as a rail's are.
bool image_is_tile(const Image *image);

#endif
