// Lays a grid over a tree's frames, and measures what holding each tile of it would cost for each node.
#ifndef HOLD_SURVEY_H
#define HOLD_SURVEY_H

#include "stages/hold/tree.h"

enum { SURVEY_MOST = 40 }; // columns, or rows

#define UNHOLDABLE 1e20F

typedef struct {
  float error;  // squared, in the pixels that it is worth; or UNHOLDABLE
  float excess; // of the worst frame's error over what its ink allows; a part's sum must not be above 0
  float left, top, right, bottom; // round the ink of all the node's frames; left > right if they have none
} Plot;

// A zeroed Survey may be freed.
typedef struct {
  const Tree *tree;
  int columns, rows;
  int xs[SURVEY_MOST + 1], ys[SURVEY_MOST + 1]; // the grid's lines, in the shared space
  Plot *plots;                                  // by node, row and column
} Survey;

typedef struct {
  int border, tolerance;
  float worth;   // the squared error that one saved pixel pays for
  float ceiling; // the squared error that a frame may have for each visible pixel
} Terms;

// The grid has at most about `plots` plots.
bool survey_new(Survey *survey, const Tree *tree, int plots, Terms terms, Error *error);

void survey_free(Survey *survey);

static inline Plot *survey_plots(const Survey *survey, int node) {
  return survey->plots + (ptrdiff_t)node * survey->columns * survey->rows;
}

// The pixels of a block of plots.
static inline Rect survey_rect(const Survey *survey, Rect block) {
  int x = survey->xs[block.x], y = survey->ys[block.y];
  return (Rect){x, y, survey->xs[block.x + block.width] - x, survey->ys[block.y + block.height] - y};
}

static inline float lesser(float a, float b) {
  return a < b ? a : b;
}

static inline float greater(float a, float b) {
  return a > b ? a : b;
}

#endif
