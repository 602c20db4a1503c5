// Lays a grid over a tree's frames, and measures what holding each tile of it would cost for each node.
#ifndef HOLD_SURVEY_H
#define HOLD_SURVEY_H

#include "stages/hold/tree.h"

enum { SURVEY_MOST = 40 }; // columns, or rows

#define UNHOLDABLE 1e20F

typedef struct {
  float error;                    // squared, in the pixels that it is worth; or UNHOLDABLE
  float left, top, right, bottom; // round the ink of all the node's frames; left > right if they have none
} Plot;

// A zeroed Survey may be freed.
typedef struct {
  const Tree *tree;
  int columns, rows;
  int xs[SURVEY_MOST + 1], ys[SURVEY_MOST + 1]; // the grid's lines, in the shared space
  Plot *plots;                                  // by node, row and column
} Survey;

// The grid has at most about `plots` plots.
bool survey_new(Survey *survey, const Tree *tree, int plots, int border, float worth, Error *error);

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

static inline Plot plots_joined(Plot a, Plot b) {
  return (Plot){a.error + b.error, lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                greater(a.bottom, b.bottom)};
}

#endif
