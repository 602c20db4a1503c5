// Finds which regions may show the same pixels, and at what shift, without comparing them in pairs. An anchor
// is a small square that is picked by its content alone, so it is picked wherever that content appears.
#ifndef DICE_ANCHORS_H
#define DICE_ANCHORS_H

#include "stages/dice/region.h"

enum { ANCHOR_SIDE = 8 };

typedef struct {
  uint32_t hash;
  int x, y;    // its centre in the frame's cell
  int region;  // -1 once no region holds it
  int alike;   // the next in the ring of anchors with this hash
  int sibling; // the region's next, by rising hash; or -1
} Anchor;

// A region that may show another's pixels (dx, dy) further on in its own cell.
typedef struct {
  int region, dx, dy;
  int votes;
} Match;

typedef struct {
  Anchor *items;
  int *firsts; // each region's first anchor, or -1
  size_t first_capacity;
  Match *ballots; // working memory
  int *table;
} Anchors;

bool anchors_new(Anchors *anchors, const Regions *regions, Error *error);
void anchors_free(Anchors *anchors);

// The likeliest matches of a region, best first and one for each other region. They last until the next call.
int anchors_vote(Anchors *anchors, int region, const Match **matches);

// Passes a region's anchors to those of the regions from `first_part` on that hold them.
bool anchors_pass_on(Anchors *anchors, const Regions *regions, int whole, int first_part, Error *error);

#endif
