// The cheapest way to cut a rectangle along given lines, each cut running right across the part that it
// divides. A piece costs the pixels of the box round its ink, border included, and a price on top.
#ifndef DICE_GRID_H
#define DICE_GRID_H

#include "stages/dice/cuts.h"
#include "stages/dice/mask.h"

enum { GRID_MOST = 32 };

// `count` stretches between count + 1 rising marks, in the frame's cell. The outer two bound the rectangle.
typedef struct {
  int count;
  int marks[GRID_MOST + 1];
} Axis;

// Working memory, for free().
typedef struct Grid Grid;
Grid *grid_new(Error *error);

// Fills `pieces`, which has room for one a grid cell, and returns their number; -1 if no cuts along these
// lines give pieces that fit a page.
int grid_solve(Grid *grid, const Mask *mask, const Axis *across, const Axis *down, Rules rules, float price,
               Rect *pieces);

#endif
