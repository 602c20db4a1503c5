// A frame on its way from enlarged cells to true pixels.
#ifndef CELLS_FRAME_H
#define CELLS_FRAME_H

#include "cells/lines.h"

typedef struct {
  Image source, cells;
  Edges edges[2];
  Lines lines[2];
  int shift[2]; // where its first cell lies in the result
  double noise;
  double corner[2], scale[2]; // a place in the source lies at corner + scale * place in the result
} CellFrame;

// For frames of one size, each with its own lines. Those that agree get the lines of them all; the others
// keep theirs, shifted to the nearest of those. `size` gets the common number of cells along that axis.
bool frames_share_lines(CellFrame **frames, int count, int axis, bool exact, int *size, Error *error);

// Lays their cells into pictures of that size, which grow alike if ink would be lost.
bool frames_share_size(CellFrame **frames, int count, const int size[2], Error *error);

#endif
