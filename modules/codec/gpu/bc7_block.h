// Decodes BC7 as a graphics card does. No encoder's program reads it back.
#ifndef CODEC_GPU_BC7_BLOCK_H
#define CODEC_GPU_BC7_BLOCK_H

#include "codec/gpu/texture.h"

// Fills levels of that shape from all their blocks.
void bc7_decode_levels(const uint8_t *blocks, Shape shape, Levels *levels);

#endif
