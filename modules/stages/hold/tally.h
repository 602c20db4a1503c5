// What a set of frames shows in one rectangle: the sum of each channel, and the values that every frame can
// accept in its place.
#ifndef HOLD_TALLY_H
#define HOLD_TALLY_H

#include "stages/hold/shot.h"

// A zeroed Tally may be freed.
typedef struct {
  Rect rect;
  int frames;
  uint32_t *sums;      // four a pixel
  uint8_t *low, *high; // likewise; no value will do where low > high
  Pixel *pixels;       // of the frame that was read last
  uint8_t *slack;
} Tally;

// With room for any rectangle of that many pixels.
bool tally_new(Tally *tally, int room, Error *error);
void tally_free(Tally *tally);

// Starts again, with one frame.
void tally_start(Tally *tally, const Shot *shot, Rect rect);

void tally_add(Tally *tally, const Tally *other);

// Whether every pixel has a value that all frames accept.
bool tally_agrees(const Tally *tally);

// The same for one of them.
static inline bool tally_agrees_at(const Tally *tally, ptrdiff_t index) {
  const uint8_t *low = tally->low + 4 * index, *high = tally->high + 4 * index;
  return low[0] <= high[0] && low[1] <= high[1] && low[2] <= high[2] && low[3] <= high[3];
}

// For each pixel that has one, the accepted value that is nearest to the mean; premultiplied.
void tally_means(const Tally *tally, Pixel *means);

#endif
