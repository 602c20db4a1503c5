// The shift at which two images' inked areas overlap most.
#ifndef SHAPE_OVERLAP_H
#define SHAPE_OVERLAP_H

#include "shape/shift.h"

// Exact. The score is the number of pixels that are inked in both.
bool overlap_best(const Search *search, Shift *best, Error *error);

#endif
