// Colour that was stored multiplied by its alpha: how to tell, since no tag does, and how to undo it.
#ifndef VIDEO_ALPHA_H
#define VIDEO_ALPHA_H

#include "core/image.h"

// Counts of pixels that are not solid.
typedef struct {
  int64_t tinted;     // translucent and not black, so that the two readings differ
  int64_t too_bright; // brighter than their alpha, which no product is
  // Beside a more opaque pixel nearby: darker in proportion to their alpha, or not.
  int64_t fading, level;
} AlphaSigns;

AlphaSigns alpha_signs(const Image *image);

// The caller owns the pixels.
void alpha_divide(Image *image);

#endif
