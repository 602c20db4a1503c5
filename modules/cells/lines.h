// The lines of an uneven grid along one axis.
#ifndef CELLS_LINES_H
#define CELLS_LINES_H

#include "cells/edges.h"

// Cell i lies between at[i] and at[i + 1]. An outer cell counts if half of it is in the picture. free() `at`.
typedef struct {
  int cells;
  double *at;
  int first, last; // the outermost lines that edges show
  double pitch;    // the mean between those
} Lines;

// The lines about `pitch` apart that lie on the most edges. Where there are none, they are evenly spaced.
bool lines_follow(const Edges *edges, double pitch, Lines *lines, Error *error);

// A line on each of the exact edges, and evenly spaced ones between them.
bool lines_through(const Edges *edges, double pitch, Lines *lines, Error *error);

// Lays the margins out again, with a pitch that is known better.
bool lines_respace(Lines *lines, int length, double pitch, Error *error);

bool lines_copy(const Lines *from, Lines *to, Error *error);

// 0 if all edges lie on lines, 0.5 if they lie anywhere.
double lines_misfit(const Lines *lines, const Edges *edges);

// What to add to the numbers of these lines to get those of the nearest among the others.
int lines_shift(const Lines *lines, const Lines *others);

#endif
