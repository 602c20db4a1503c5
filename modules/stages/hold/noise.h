// Tells noisy clips from clean art, in which every change is meant.
#ifndef HOLD_NOISE_H
#define HOLD_NOISE_H

#include "stages/hold/shot.h"

// Sets each frame's `noise`.
bool noise_measure(Shot *shots, int count, Error *error);

#endif
