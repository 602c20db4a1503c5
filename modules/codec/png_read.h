#ifndef CODEC_PNG_READ_H
#define CODEC_PNG_READ_H

#include "codec/format.h"

bool png_file_decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error);

#endif
