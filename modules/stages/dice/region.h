// A region is a rectangle of pixels that is cut once, however many frames show it.
#ifndef DICE_REGION_H
#define DICE_REGION_H

#include "stages/dice/cuts.h"
#include "stages/dice/mask.h"

// A place that shows a region's pixels, and their surroundings, after `turn`, which only mirrors.
typedef struct {
  int frame;
  Rect rect;
  int turn;
  int next; // the region's next use, or -1
} Use;

typedef struct {
  int frame;
  Rect rect;        // the box round its ink, in that frame's cell
  const Mask *mask; // covers `rect`
  int ink;
  int first_use, last_use;
  int uses; // the draws that each of its pieces takes; 0 once it has given way to other regions
} Region;

// Regions and uses are only ever appended, so their indices last.
typedef struct {
  const Job *job;
  Region *items;
  Use *uses;
  int count, use_count;
  size_t capacity, use_capacity;
  Mask *masks; // one for each of the first `mask_count` regions, which their parts borrow
  int mask_count;
} Regions;

// Starts with one region for each draw with ink.
bool regions_new(Regions *regions, const Job *job, Error *error);

// Divides each region along its frame's `cuts`, where those cover its ink exactly once.
bool regions_follow_cuts(Regions *regions, Error *error);

// The copy borrows the masks, so it must be freed first.
bool regions_copy(Regions *copy, const Regions *regions, Error *error);
void regions_free(Regions *regions);

// Appends a region for a part of another, with a use in each of its uses. The part is the box round its ink.
bool regions_add_part(Regions *regions, int whole, Rect part, Error *error);

// Hands a region's uses to another, whose pixels after `turn` are the same.
void regions_merge(Regions *regions, int kept, int dropped, int turn);

// Merges the regions that are equal, surroundings included.
bool regions_merge_equal(Regions *regions, bool mirrored, Error *error);

// Cuts out the parts that regions have in common, where that is worth the draws, and merges them.
// A draw must save at least `toll` pixels. That becomes a higher toll which is worth a try too, if this one
// let sharing take most of the draws; otherwise 0.
bool regions_share(Regions *regions, int64_t draws, double *toll, Error *error);

// Where a use shows a part of its region.
Rect use_part(const Use *use, const Region *region, Rect part);

// `count` pixels of a row from (x, y), which may lie beyond the cell. `spare` has room for as many.
const Pixel *frame_pixels(const Job *job, int frame, int x, int y, int count, Pixel *spare);

// Whether a rectangle of one frame holds the same pixels as another frame does (dx, dy) further on.
bool frames_agree(const Job *job, int frame, Rect rect, int other, int dx, int dy);

// The price of a draw, in pixels, at which the regions would take about that many. A first guess.
double regions_price(const Regions *regions, int64_t draws);

#endif
