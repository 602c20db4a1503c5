// The cheapest way to divide a tree's frames, in space and in time, into parts that are each stored once.
#ifndef HOLD_PLAN_H
#define HOLD_PLAN_H

#include "stages/hold/survey.h"

// A rectangle of the shared space that is to be equal in all frames of a node.
typedef struct {
  int node;
  Rect rect;
} Part;

// In each frame, the parts cover the ink and do not overlap. A zeroed Plan is empty; free() its parts.
typedef struct {
  Part *parts; // in the order of their nodes
  int count;
  size_t capacity;
  int64_t draws;       // that the search counted on
  int64_t least_draws; // with one for each part in each of its frames

} Plan;

// A part costs its pixels with their border, its error, and `price` for each frame that draws it.
bool plan_make(Plan *plan, const Survey *survey, HoldSettings settings, float price, Error *error);

#endif
