// What holding saves, and the error that it adds.
#ifndef HOLD_ACCOUNT_H
#define HOLD_ACCOUNT_H

#include "stages/hold/plan.h"

// The visible pixels that a plan spares the atlas.
int64_t account_saving(const Plan *plan, const Tree *tree);

// Compares each frame with its `held` pixels.
bool account_error(const Shot *shots, int count, HoldResult *result, Error *error);

#endif
