// The best ways found so far to cut one region, one for each number of pieces.
#ifndef DICE_FRONT_H
#define DICE_FRONT_H

#include "stages/dice/grid.h"

typedef struct {
  Rect *pieces;
  int count;
  int64_t pixels; // stored, with borders
} Layout;

enum { FRONT_MOST = 12 };

// Layouts by rising count and falling pixels. A zeroed Front may be freed.
typedef struct {
  Layout layouts[FRONT_MOST + 1];
  int count;
  int region, uses;
  int allotted;    // its share of the draws, in pieces
  Rect box;        // round its pieces; a region with many is divided among several fronts
  int clear;       // the pixels of the box that have no ink
  int64_t work;    // what it may still spend, in the units of front_improve; a debt is carried over
  uint64_t random; // a sequence of its own, so no result depends on which thread ran when
} Front;

// Keeps a copy of the pieces if no layout is as good in both count and pixels. A full front then forgets the
// layout that is dearest at `price`, but never the first, nor the allotted one.
bool front_offer(Front *front, const Rect *pieces, int count, Rules rules, double price, Error *error);

// The best layout with at most that many pieces, or failing that the first.
const Layout *front_within(const Front *front, int count);

// The layout that costs least when a piece costs `price` besides its pixels.
const Layout *front_cheapest(const Front *front, double price);

// Puts the pieces before and after a straight cut through the layout, as near its middle as there is one.
// Returns the number that lie before, or 0 if every cut would cross a piece.
int halve_pieces(Rect *pieces, int count);

void front_free(Front *front);

// Shares out the draws so that the fronts store the fewest pixels, and updates the price of a draw to what
// the next would save.
bool fronts_allot(Front *fronts, int count, int64_t draws, double *price, Error *error);

// What one thread needs to improve fronts.
typedef struct {
  Grid *grid;
  Rects trial;
  Rules rules;
  double price; // of a draw
  enum {
    SURVEY,  // cut each front's whole box on a coarse grid
    EXPLORE, // rework windows of the layouts that are cheapest at the price
    POLISH,  // rework the allotted layouts, mostly by shifting cuts
  } manner;
} Workshop;

// Looks for better layouts near the workshop's price, until the front's work is spent. A unit of
// work is about one block of a grid.
bool front_improve(Front *front, const Mask *mask, Workshop *workshop, Error *error);

#endif
