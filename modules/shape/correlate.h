// The overlap of two inked areas at every shift at once, by a number-theoretic transform.
#ifndef SHAPE_CORRELATE_H
#define SHAPE_CORRELATE_H

#include "shape/shift.h"

// Roughly its work for ink boxes of these sizes, in short steps; INT64_MAX where they are too large for it.
int64_t correlate_cost(Rect fixed, Rect moving);

// Replaces `best` by any shift in the window that the search prefers.
bool correlate_best(const Search *search, Rect fixed, Rect moving, Shift *best, Error *error);

#endif
