// The search for the cheapest layout: many skyline passes, each on pages that would beat the best so far.
#ifndef STAGES_PACK_SEARCH_H
#define STAGES_PACK_SEARCH_H

#include "core/random.h"
#include "stages/pack/skyline.h"

// What a strategy sees when a pass needs a page.
typedef struct {
  const Skyline *sky;
  Rules rules;
  int64_t budget;    // the most that this page and any later ones may cost
  int pages_before;  // in this pass
  int best_pages;    // how many the best layout has, and
  Size best_last;    // the size of its last
  int first_pages;   // how many the first pass took, on pages of max_size
  int64_t page_cost; // what the strategy's `page_cost` gave
  uint64_t *random;
} Offer;

// A page costs its pixels, a little for its skew, and `page_cost`.
typedef struct {
  int64_t (*page_cost)(Rules rules, int64_t area);
  // The page that is written for slots that cover so much.
  Size (*final_size)(Size extent);
  // The next page to try; 0x0 ends the pass.
  Size (*next_page)(const Offer *offer);
  // The height that a partly covered page should now have.
  int (*open_height)(const Offer *offer, Size page);
} Strategy;

// Pixels, and so little for skew that it only chooses between pages of much the same area.
static inline int64_t size_cost(Size size) {
  return size_area(size) + (max_int(size.width, size.height) - min_int(size.width, size.height)) / 4;
}

// Fills an empty layout.
bool search_layout(Slots slots, Rules rules, const Strategy *strategy, Layout *layout, Error *error);

#endif
