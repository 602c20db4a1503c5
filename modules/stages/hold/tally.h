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

// The sum of the squares of the sums, in which their mean over the rectangle counts several times.
double tally_energy(const Tally *tally);

// Whether every pixel has a value that all frames accept.
bool tally_agrees(const Tally *tally);

// The accepted value of a pixel that is nearest to its mean, premultiplied. False if there is none.
bool tally_value(const Tally *tally, int index, Pixel *value);

#endif
