// One pass of best-fit skyline packing: the lowest gap takes the shape that suits it best, page after page.
#ifndef STAGES_PACK_SKYLINE_H
#define STAGES_PACK_SKYLINE_H

#include "stages/pack/layout.h"

// Worth is in these units. A shape earns a few for closing a gap or for lining up with a neighbour.
enum { WORTH_UNIT = 128, WORTH_MOST = 30000 };

// A way to lay the slots of one size, which are a kind: as they are, or turned.
typedef struct {
  int width, height, kind;
  bool turned;
  int worth;              // 1 to WORTH_MOST: how early it wants to be placed
  int first_worth, blame; // for the search: where `worth` starts, and the most that one failure adds
} Shape;

// A level stretch of the skyline, which reaches to the next one.
typedef struct {
  int x, y;
} Ledge;

enum { MOVE_GIVE_UP = -1 };

// A shape put into the lowest gap, or that gap given up.
typedef struct {
  int shape, page, x, y;
} Move;

typedef struct {
  Size size, extent; // as it was opened, and as far as it is covered
} Sheet;

typedef struct {
  const Shape *shapes;
  int kind_count;
  int *left; // for each kind, the slots that wait
  int64_t left_area;
  int left_count;

  // The shapes that wait, as columns for the vector scan, padded with shapes that fit nowhere.
  int16_t *widths, *heights, *worths, *scores;
  int *waiting, waiting_count;

  Ledge *ledges; // and one more, at the page's right edge
  int ledge_count;

  Sheet *sheets; // the last is open
  int sheet_count;
  Move *moves;
  int move_count;
  int64_t effort; // shapes scanned, and an allowance for each scan
} Skyline;

enum { EFFORT_A_PLACEMENT = 512 };

// `counts` has the number of slots of each kind. On failure the skyline must still be freed.
bool skyline_start(Skyline *sky, const Shape *shapes, int shape_count, const int *counts, int kind_count,
                   Error *error);
void skyline_free(Skyline *sky);

// Takes up where another skyline of the same shapes stands, with the worths that the shapes have now.
// That one's moves and closed sheets are counted, but not copied.
void skyline_resume(Skyline *sky, const Skyline *from);

void skyline_open(Skyline *sky, Size size);

// Places shapes on the open page until no more fit.
void skyline_fill(Skyline *sky);

// Repeats a move that was made from the same position.
void skyline_repeat(Skyline *sky, Move move);

static inline Sheet *skyline_sheet(const Skyline *sky) {
  return &sky->sheets[sky->sheet_count - 1];
}

#endif
