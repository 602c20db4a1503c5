// An image as its runs of pixels that are not (0, 0, 0, 0). It is lossless, and about as quick as a copy.
#ifndef STORE_RUNS_H
#define STORE_RUNS_H

#include "core/image.h"
#include "core/memory.h"

bool runs_pack(const Image *image, Bytes *out, Error *error);
bool runs_unpack(const Bytes *packed, Image *image, Error *error);

#endif
