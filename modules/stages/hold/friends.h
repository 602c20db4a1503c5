// The few others that a frame, or a set of frames, is worth comparing with.
#ifndef HOLD_FRIENDS_H
#define HOLD_FRIENDS_H

#include "stages/hold/sketch.h"

enum { FRIENDS_MOST = 16 };

typedef struct {
  int items[FRIENDS_MOST];
  float scores[FRIENDS_MOST]; // falling
  int count;
} Friends;

bool friends_have(const Friends *friends, int other);

// Keeps the `most` with the highest scores.
void friends_offer(Friends *friends, int other, float score, int most);

// For each frame: its neighbours in time, also across the loop's seam, and the frames of any clip that look
// most like it.
bool friends_find(Friends *friends, const Shot *shots, const Sketch *sketches, int count, Error *error);

#endif
