#ifndef CODEC_EXIF_H
#define CODEC_EXIF_H

#include <stddef.h>
#include <stdint.h>

// The turn that sets a picture upright, from a JPEG's APP1 segment; 0 if the segment does not give one.
int exif_turn(const uint8_t *segment, size_t size);

#endif
