// A decoded GPU texture against the page that it was made from, piece by piece. The pixels that it should
// have are worked out here, with no code of the encoder's side.
#ifndef STAGES_VERIFY_TEXTURE_H
#define STAGES_VERIFY_TEXTURE_H

#include "codec/gpu/texture.h"

// In premultiplied values, as they are drawn. What shows on a clear texel adds to the sums, but not to the
// count.
typedef struct {
  int64_t visible;      // texels
  int64_t color, alpha; // the summed differences
  int64_t squares;      // in all four channels
  int64_t stray;        // texels that show, in a block where the piece and its border are clear
} TextureError;

// How many levels can be compared: those that the pieces were placed for, while the sides halve evenly.
int texture_proved_levels(const TextureSource *source);

TextureError texture_compare(const TextureSource *source, Rect piece, const Levels *decoded, int level,
                             int block);

#endif
