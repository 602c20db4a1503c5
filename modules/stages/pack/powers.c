// Pages whose sides are powers of two.
#include "stages/pack/layout.h"

bool lay_power_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  int first = layout->count;
  if (!lay_tight_pages(slots, rules, layout, error)) return false;
  for (Size *page = layout->pages + first; page < layout->pages + layout->count; page++)
    *page = (Size){power_above(page->width), power_above(page->height)};
  return true;
}
