// Colour that was stored multiplied by its alpha: how to tell, since no tag does, and how to undo it.
#ifndef VIDEO_ALPHA_H
#define VIDEO_ALPHA_H

#include "core/image.h"

enum { ALPHA_OCTAVES = 8 };

// The translucent pixels that are not black, which are those that the two readings differ on.
typedef struct {
  int64_t pixels, alpha, color; // a count, and their sums; a colour counts as its strongest channel
} AlphaOctave;

typedef struct {
  AlphaOctave octaves[ALPHA_OCTAVES]; // alpha 1, 2 to 3, 4 to 7 and so on
  int64_t too_bright;                 // pixels that are brighter than their alpha, which no product is
  int64_t above_alpha;                // the same with no allowance for compression
} AlphaSigns;

AlphaSigns alpha_signs(const Image *image);

// The caller owns the pixels.
void alpha_divide(Image *image);

#endif
