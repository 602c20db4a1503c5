// Finds one cycle of a repeating motion.
#ifndef VIDEO_CYCLE_H
#define VIDEO_CYCLE_H

#include "video/likeness.h"

typedef struct {
  int first, length; // a length of 0: there is no cycle
  // The distance from the first frame to the one that it stands in for, the one after the last. If the cycle
  // is the whole clip there is no such frame, and this is the distance from the last frame to the first.
  double seam;
  double step; // the mean distance between neighbours in the cycle
} Cycle;

// The likeness has been measured.
bool cycle_find(const Likeness *likeness, Cycle *cycle, Error *error);

#endif
