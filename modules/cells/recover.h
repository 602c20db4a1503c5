// The true pixels of enlarged or imitated pixel art: the kernel behind the stage `pixel_grid`.
#ifndef CELLS_RECOVER_H
#define CELLS_RECOVER_H

#include "cells/frame.h"
#include "cells/pitch.h"

typedef struct {
  double pitch; // 0 has it measured
  int colors;   // likewise; clear is not counted
} CellSettings;

typedef struct {
  bool found, exact; // exact: every cell was of one colour, so nothing is lost
  Pitch pitch;
  double misfit; // the mean of lines_misfit
  int colors;    // 0 if they were left as they are
} CellResult;

// Takes the frames of a clip, zeroed but for `source`. If a grid is found, each gets `cells`, `corner` and
// `scale`.
bool cells_recover(CellFrame *frames, int count, CellSettings settings, CellResult *result, Error *error);

void cell_frame_free(CellFrame *frame);

#endif
