// The frames at which two clips show the same pose.
#ifndef VIDEO_POSE_H
#define VIDEO_POSE_H

#include "video/seam.h"

typedef struct {
  int frame;
  float apart; // their distance, as a part of the mean distance between any two frames of the two clips
  Seam seam;   // of a cut from one to the other
} Match;

// For each frame of a clip, the nearest frame of another. Both have frames, the same tiles, and have been
// measured.
bool pose_matches(const Likeness *clip, const Likeness *other, Match *matches, Error *error);

#endif
