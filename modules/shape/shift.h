// What the searches for the best place of one image on another have in common.
#ifndef SHAPE_SHIFT_H
#define SHAPE_SHIFT_H

#include "core/image.h"

// Where the moving image's top-left corner lies from the fixed image's, and how well they agree there.
typedef struct {
  int x, y, score;
} Shift;

typedef struct {
  const Image *fixed, *moving;
  int x, y;   // the present shift
  int window; // how far from it to look, along each axis
} Search;

// The shifts within the window at which the two boxes meet; all zero if there is none.
static inline Rect search_range(const Search *search, Rect fixed, Rect moving) {
  if (rect_empty(fixed) || rect_empty(moving)) return (Rect){0};
  Rect meeting = {fixed.x - moving.x - moving.width + 1, fixed.y - moving.y - moving.height + 1,
                  fixed.width + moving.width - 1, fixed.height + moving.height - 1};
  return rect_intersection(meeting, rect_grown((Rect){search->x, search->y, 1, 1}, search->window));
}

static inline int64_t search_distance(const Search *search, Shift shift) {
  int64_t x = shift.x - search->x, y = shift.y - search->y;
  return x * x + y * y;
}

// A total order, so that no result depends on the order of a search. Of equal scores the smallest move wins:
// frames that already agree as well as they can are never told to move.
static inline bool search_prefers(const Search *search, Shift a, Shift b) {
  if (a.score != b.score) return a.score > b.score;
  int64_t longer = search_distance(search, a) - search_distance(search, b);
  if (longer != 0) return longer < 0;
  return a.y != b.y ? a.y < b.y : a.x < b.x;
}

#endif
