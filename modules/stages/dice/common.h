// Finds the rectangle of a region that is best worth sharing with some of its matches.
#ifndef DICE_COMMON_H
#define DICE_COMMON_H

#include "stages/dice/anchors.h"

// Working memory, for free().
typedef struct Comparison Comparison;
Comparison *comparison_new(Error *error);

typedef struct {
  double price;  // of a draw, in pixels
  int64_t spare; // the draws that can be had
} Terms;

// A rectangle of the region with its border, in which some matches agree with it; empty if none is worth the
// draws. It is found on coarse blocks, so it may fall short by a few pixels on each side.
Rect find_common(Comparison *comparison, const Regions *regions, int region, const Match *matches, int count,
                 Terms terms);

#endif
