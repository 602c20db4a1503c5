// Where a picture's edges lie along one of its axes.
#ifndef CELLS_EDGES_H
#define CELLS_EDGES_H

#include "core/image.h"

enum { EDGE_BINS = 4 }; // in a pixel

// Bin i lies i / EDGE_BINS pixels from the picture's start. free() its weights.
typedef struct {
  int length; // of the picture, in pixels
  float *weights;
} Edges;

static inline int edges_bins(const Edges *edges) {
  return edges->length * EDGE_BINS + 1;
}

bool edges_new(Edges *edges, int length, Error *error);

// Gives weight 1 to each place where a column (axis 0) or a row differs at all from the one before it.
bool edges_exact(const Image *image, int axis, Edges *edges, Error *error);

// Of exact edges: the least distance between two, in pixels; the length if there are no two.
int edges_least_gap(const Edges *edges);

// Adds up the steepest points of all slopes that stand out of the noise. Blur does not widen these peaks.
// Slopes are measured from `span` pixels before a place to as many after it.
bool edges_blurred(const Image *image, int axis, int span, Edges *edges, Error *error);

#endif
