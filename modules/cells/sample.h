// One pixel for each cell of a grid.
#ifndef CELLS_SAMPLE_H
#define CELLS_SAMPLE_H

#include "cells/lines.h"

// The middle pixel of each cell, as it is.
bool sample_exact(const Image *image, const Lines lines[2], Image *cells, Error *error);

// The colour that each cell had before it was blurred, with hard alpha. `noise` is how far off, in levels,
// the colour of a typical cell on an edge may be.
bool sample_blurred(const Image *image, const Lines lines[2], Image *cells, double *noise, Error *error);

#endif
