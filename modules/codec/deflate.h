// A zlib stream that is made in bands, on all cores. Its bytes do not depend on how many there are.
#ifndef CODEC_DEFLATE_H
#define CODEC_DEFLATE_H

#include "core/memory.h"

// Puts the bytes of one band into `plain`, which is empty. It is called on any thread.
typedef bool BandMaker(const void *context, int band, Bytes *plain, Error *error);

// Appends the stream. `level` is libdeflate's, from 1 to 12.
bool deflate_bands(int count, BandMaker *make, const void *context, int level, Bytes *out, Error *error);

#endif
