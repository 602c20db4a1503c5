// Blocks do not depend on each other. So those of all levels go through a program together, side by side on
// sheets of a bounded size, which spares a run for each level.
#ifndef CODEC_GPU_SHEETS_H
#define CODEC_GPU_SHEETS_H

#include "codec/gpu/texture.h"

// Between one picture and its blocks. The encoder appends them, and the decoder makes the picture.
typedef bool SheetEncoder(const Image *sheet, Shape shape, int effort, Bytes *blocks, Error *error);
typedef bool SheetDecoder(const Bytes *blocks, Shape shape, Image *sheet, Error *error);

bool sheets_encode(const Levels *levels, Shape shape, SheetEncoder *encode, int effort, Bytes *blocks,
                   Error *error);
bool sheets_decode(const Bytes *blocks, Shape shape, SheetDecoder *decode, Levels *levels, Error *error);

#endif
