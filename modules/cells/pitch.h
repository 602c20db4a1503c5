// The distance at which edges repeat, from their autocorrelation. It does not depend on where the grid
// starts, so frames whose grids are shifted add up, and neither does slow drift harm it.
#ifndef CELLS_PITCH_H
#define CELLS_PITCH_H

#include "cells/edges.h"

// Pairs of edges count up to PITCH_REACH cells apart.
enum {
  PITCH_LEAST = 2,
  PITCH_MOST = 128,
  PITCH_REACH = 8,
  PITCH_LAGS = PITCH_MOST * PITCH_REACH * EDGE_BINS
};

// Along one axis. A zeroed one is empty.
typedef struct {
  double pairs[PITCH_LAGS]; // by their distance in bins
  double squared_weight;
} Repeats;

typedef struct {
  double along[2];
  double fit;   // 1 if all edges are whole cells apart, and 0 if they lie anywhere
  double lines; // how many grid lines of a picture bear that out, in effect
} Pitch;

void repeats_add(Repeats *repeats, const Edges *edges);

// The pitch between these bounds that fits best.
Pitch pitch_find(const Repeats repeats[2], double least, double most);

// Whether the fit is more than chance gives to so many lines.
bool pitch_is_sure(Pitch pitch);

// cos(2 pi turns), closely, and the same on every machine.
double pitch_wave(double turns);

#endif
