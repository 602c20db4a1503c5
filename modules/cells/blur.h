// What blur does to the cells of a grid, and how to undo it.
#ifndef CELLS_BLUR_H
#define CELLS_BLUR_H

#include "cells/lines.h"

// The pixels of a cell that are averaged: `share` of its width round its middle, and always in the picture.
typedef struct {
  double from, to;
  int first, last;
} Window;

Window window_of(const Lines *lines, int cell, double share, int length);

// How much of that pixel is in the window.
static inline float window_weight(Window window, int pixel) {
  return (float)((window.to < pixel + 1 ? window.to : pixel + 1) -
                 (window.from > pixel ? window.from : pixel));
}

// The share of each cell's width that shows its own colour best.
#define WINDOW_MIDDLE 0.5

// One channel of a picture: a value for each cell, row by row.
typedef struct {
  const Lines *lines; // of both axes
  int lengths[2];
  float *middles, *wholes; // the means over WINDOW_MIDDLE of each cell, and over all of it
} Means;

// Finds the blur that explains how the two means differ. Turns `middles` into the values before that blur,
// and `wholes` into what is left unexplained.
bool blur_undo(Means *means, Error *error);

#endif
