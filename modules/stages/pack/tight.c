// Pages of any size: as few as will do, each as small as can be found.
#include "stages/pack/layout.h"

bool lay_tight_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  while (slots.count) {
    Slots placed;
    if (!fill_page(slots, (Size){rules.max_size, rules.max_size}, rules, &placed, error)) return false;
    Size size = slots_extent(placed);
    if (!shrink_page(placed, rules, &size, error) || !layout_add_page(layout, placed, size, error))
      return false;
    slots = slots_from(slots, placed.count);
  }
  return true;
}
