// Still images in memory, whose formats are known by their content.
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "codec/format.h"

// The size of the picture as it will be decoded, without decoding it.
bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error);

// Gives the stored values: no gamma or colour profile is applied. A JPEG is turned upright.
bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error);

// Appends the file to `out`.
bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);

// The processor time spent inside the codecs so far, summed over threads.
double codec_seconds(void);

#endif
