// The shift at which most opaque pixels of an overlay land on a body pixel of nearly the same colour.
#ifndef SHAPE_MATCH_H
#define SHAPE_MATCH_H

#include "shape/shift.h"

// The body is the fixed image. Colours are near if no channel differs by more than `tolerance`. The score is
// always exact. So is the search, unless many millions of pairs of pixels share a colour: the commonest
// colours are then sampled, and the most promising shifts are refined on all pixels.
bool match_best(const Search *search, int tolerance, Shift *best, Error *error);

#endif
