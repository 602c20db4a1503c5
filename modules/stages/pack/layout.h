// The geometry of packing: rectangles onto pages, with no pixels in sight.
#ifndef STAGES_PACK_LAYOUT_H
#define STAGES_PACK_LAYOUT_H

#include "core/stage.h"

// The room that a piece takes, border included. The strategies reorder slots freely.
typedef struct {
  int piece;
  int width, height; // before any turn
  int page, x, y;
  bool turned;
} Slot;

typedef struct {
  Slot *at;
  int count;
} Slots;

typedef struct {
  int max_size;
  bool rotate;
  bool split;   // whether a power-of-two page may become several
  int64_t work; // the placements that a search may try: a count, so that no clock decides a layout
} Rules;

// The sizes of the pages that the slots' `page` counts.
typedef struct {
  Size *pages;
  int count;
  size_t capacity;
} Layout;

static inline int64_t size_area(Size size) {
  return (int64_t)size.width * size.height;
}

static inline Slots slots_from(Slots slots, int first) {
  return (Slots){slots.at + first, slots.count - first};
}

int64_t slots_area(Slots slots);

// The smallest page that holds the slots where they lie.
Size slots_extent(Slots slots);

bool slots_copy(Slots slots, Slots *copy, Error *error);

// Appends a page, and puts the slots on it.
bool layout_add_page(Layout *layout, Slots slots, Size size, Error *error);

// Covers as much of one page as it can. The slots that it places move to the front, as `placed`.
bool fill_page(Slots slots, Size page, Rules rules, Slots *placed, Error *error);

// Looks for the smallest page that holds every slot. `page` is the size to beat, or 0x0; it and the
// slots stay as they are unless something better is found.
bool shrink_page(Slots slots, Rules rules, Size *page, Error *error);

// Both append to the layout. No slot is over max_size.
bool lay_tight_pages(Slots slots, Rules rules, Layout *layout, Error *error);
bool lay_power_pages(Slots slots, Rules rules, Layout *layout, Error *error);

// The least power of two that is at least `side`.
int power_above(int side);

#endif
