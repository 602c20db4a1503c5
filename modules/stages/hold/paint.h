#ifndef HOLD_PAINT_H
#define HOLD_PAINT_H

#include "stages/hold/plan.h"

// Makes each part, with its border, equal in its frames. Sets `held` of the frames that have such a part.
bool paint_plan(const Plan *plan, const Tree *tree, int border, Error *error);

#endif
