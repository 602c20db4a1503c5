// The geometry of packing: rectangles onto pages, with no pixels in sight.
#ifndef STAGES_PACK_LAYOUT_H
#define STAGES_PACK_LAYOUT_H

#include "core/stage.h"

// The room that a piece takes, border included. The strategies may reorder slots.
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
  bool rotate, power_of_two;
  bool split;   // whether a power-of-two page may become several
  int grid;     // every slot's sides are multiples of this, and so will its place be
  int64_t work; // about how many placements to try: a count, so that no clock decides a layout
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

static inline int64_t slot_area(const Slot *slot) {
  return (int64_t)slot->width * slot->height;
}

// Appends a page, and puts the slots on it.
bool layout_add_page(Layout *layout, Slots slots, Size size, Error *error);

// Fills an empty layout, by one of the two strategies below. There is a slot, and none is over max_size.
bool lay_pages(Slots slots, Rules rules, Layout *layout, Error *error);
bool lay_tight_pages(Slots slots, Rules rules, Layout *layout, Error *error);
bool lay_power_pages(Slots slots, Rules rules, Layout *layout, Error *error);

// The least power of two that is at least `side`.
int power_above(int side);

#endif
