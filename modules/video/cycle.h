// Finds the spans of a clip that could be loops, and measures them. Ranking them is left to the caller.
#ifndef VIDEO_CYCLE_H
#define VIDEO_CYCLE_H

#include "video/seam.h"

// For each length, the best start is kept in each of at most this many stretches of the clip.
enum { CYCLE_STRETCHES = 24 };

// How some frames meet those one period later. Distances are likeness_distance's.
typedef struct {
  int first;
  int overlap; // how many frames a morph would join; 0 for a plain cut
  Seam seam;   // the worst over those frames
  float gap;   // the mean distance between them
} Joint;

typedef struct {
  int length; // 0: there is none
  Joint cut;
  Joint morph;  // round the cut. Its overlap is 0 if none was wanted, or the clip has no room for it
  float reach;  // the greatest distance from its first frame
  float step;   // the mean distance between neighbours
  float echo;   // the mean distance to the repeat before or after it, as far as the clip has one
  bool echoes;  // the clip has at least half of such a repeat
  bool returns; // it comes back to its first pose, moving the same way
} Cycle;

typedef struct {
  const double *times;      // when each frame starts, and the last one ends
  double shortest, longest; // in the same unit
  const int *overlaps;      // for each length from 0 to the clip's, the frames that a morph would join
} CycleWish;

// Fills CYCLE_STRETCHES places of a zeroed list for each length from 0 to the clip's. The clip has been
// measured.
bool cycle_find(const Likeness *clip, const CycleWish *wish, Cycle *cycles, Error *error);

// The mean distance from a frame to the one `lag` later, over those from `first` up to `end` that have one.
// Infinite if none has.
float cycle_lag_distance(const Likeness *clip, int first, int end, int lag);

#endif
