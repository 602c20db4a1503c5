// What all ways of dicing share: lists of rectangles, and what a piece costs.
#ifndef DICE_CUTS_H
#define DICE_CUTS_H

#include "core/job.h"

typedef struct {
  int border;
  int longest; // the longest side of a piece that fits a page with its border
  int block;   // on a page, each side of a piece with its border is padded to a multiple of this
} Rules;

// A zeroed Rects is empty.
// Leaves out an empty rectangle.
bool rects_add(Rects *rects, Rect rect, Error *error);

// Adds the box round the ink of `within`, or as many boxes as it takes for each to fit a page.
bool rects_add_fitting(Rects *rects, const Image *image, Rect within, Rules rules, Error *error);

// From the top, and then from the left.
void rects_sort(Rect *rects, int count);

void rects_free(Rects *rects);

static inline int64_t stored_pixels(Rect rect, int border) {
  return rect_empty(rect) ? 0 : (int64_t)(rect.width + 2 * border) * (rect.height + 2 * border);
}

// The pixels that a piece takes on a page.
static inline int64_t room_pixels(Rect rect, Rules rules) {
  Rect room = {0, 0, rect.width + 2 * rules.border, rect.height + 2 * rules.border};
  return rect_empty(rect) ? 0 : stored_pixels(rules.block > 1 ? rect_on_grid(room, rules.block) : room, 0);
}

static inline Rect rect_transposed(Rect rect) {
  return (Rect){rect.y, rect.x, rect.height, rect.width};
}

// The part of its cell that one of a frame's draws covers.
Rect drawn_part(const Job *job, const Frame *frame, int draw);

// The strategies. Each adds the pieces of a part of a frame, which is the box round its own ink.
bool dice_bands(Rects *pieces, const Image *image, Rect box, int band, int gap, Rules rules, Error *error);
bool dice_squares(Rects *pieces, const Image *image, Rect box, int side, Rules rules, Error *error);

// Which pieces a later step will store once.
typedef enum { MERGE_NONE, MERGE_EQUAL, MERGE_MIRRORED } Merge;

typedef struct {
  int64_t draws; // for all frames that are diced
  int effort;
  Merge merge;
  Rules rules;
} Goal;

// The pixels that the pieces take, borders included, once they are merged.
typedef struct {
  int64_t before, after;
} Stored;

// Fills one list a frame, but for those that are `whole`.
bool dice_search(Rects *pieces, const Job *job, Goal goal, Stored *stored, Error *error);

#endif
