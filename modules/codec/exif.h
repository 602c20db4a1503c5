#ifndef CODEC_EXIF_H
#define CODEC_EXIF_H

#include <stddef.h>
#include <stdint.h>

// The turn that sets a picture upright, from EXIF data with or without JPEG's prefix; 0 if it gives none.
int exif_turn(const uint8_t *tiff, size_t size);

#endif
