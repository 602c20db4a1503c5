// How much of a backdrop's hue a colour holds: the colour difference that `key` and `despill` share.
#ifndef CORE_TINT_H
#define CORE_TINT_H

#include "core/image.h"

// A vivid shade has one channel that stands apart from the other two: above them in green and blue,
// below them in magenta.
typedef struct {
  int odd, first, second; // channels
  int sign;               // 1 if the odd one lies above the others, else -1
} Hue;

static inline Hue hue_of(Pixel shade) {
  Hue best = {1, 2, 0, 1};
  int widest = -256;
  for (int odd = 0; odd < 3; odd++) {
    for (int sign = -1; sign <= 1; sign += 2) {
      Hue hue = {odd, (odd + 1) % 3, (odd + 2) % 3, sign};
      int lead = pixel_channel(shade, odd);
      int gap = min_int(sign * (lead - pixel_channel(shade, hue.first)),
                        sign * (lead - pixel_channel(shade, hue.second)));
      if (gap <= widest) continue;
      widest = gap;
      best = hue;
    }
  }
  return best;
}

// By how many levels the odd channel stands apart from both others. It is 0 for greys, and at most 0
// for every colour without a cast of the hue: on magenta, for reds and blues too.
static inline int tint_of(Hue hue, Pixel pixel) {
  int lead = pixel_channel(pixel, hue.odd);
  return min_int(hue.sign * (lead - pixel_channel(pixel, hue.first)),
                 hue.sign * (lead - pixel_channel(pixel, hue.second)));
}

// The tint that a shade has of its own hue.
static inline int tint_strength(Pixel shade) {
  return tint_of(hue_of(shade), shade);
}

// Whether a shade is far enough from grey for colour difference to mean anything.
static inline bool tint_vivid(Pixel shade) {
  return tint_strength(shade) >= 32;
}

#endif
