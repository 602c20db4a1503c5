#include "stages/pack/layout.h"

bool layout_add_page(Layout *layout, Slots slots, Size size, Error *error) {
  if (!memory_grow(&layout->pages, &layout->capacity, (size_t)layout->count + 1, sizeof(Size), error))
    return false;
  for (int i = 0; i < slots.count; i++) slots.at[i].page = layout->count;
  layout->pages[layout->count++] = size;
  return true;
}

bool lay_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  return (rules.power_of_two ? lay_power_pages : lay_tight_pages)(slots, rules, layout, error);
}

int power_above(int side) {
  int power = 1;
  while (power < side) power *= 2;
  return power;
}
