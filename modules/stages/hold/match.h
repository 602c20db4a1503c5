// Finds for each frame the earlier one that it is most like, also where the whole figure has moved.
#ifndef HOLD_MATCH_H
#define HOLD_MATCH_H

#include "stages/hold/shot.h"

// Sets each frame's `like`, and its place in the shared space. The frames must have ink. `worth` is the
// squared error that one saved pixel pays for.
bool match_shots(Shot *shots, int count, float worth, Error *error);

#endif
