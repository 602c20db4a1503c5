// What a PNG says before its pixels. libpng drops a tRNS that is longer than the palette and a profile that
// it dislikes, and knows no cICP, so these chunks are found here.
#ifndef CODEC_PNG_CHUNKS_H
#define CODEC_PNG_CHUNKS_H

#include "core/memory.h"

typedef struct {
  const uint8_t *data; // NULL if the file has no such chunk
  size_t size;
  bool sound; // its checksum is right
} Chunk;

// The first chunk of that name before the pixels, which is where browsers look.
Chunk png_chunk_named(const uint8_t *file, size_t size, const char *name);

// Fills an empty `profile` from the first usable one of cICP, iCCP, sRGB, and cHRM with gAMA, which is the
// standard's order. It stays empty for an untagged file.
bool png_chunks_profile(const uint8_t *file, size_t size, Bytes *profile, Error *error);

#endif
