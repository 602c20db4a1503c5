#include "stages/pack/layout.h"

bool layout_add_page(Layout *layout, Slots slots, Size size, Error *error) {
  if (!memory_grow(&layout->pages, &layout->capacity, (size_t)layout->count + 1, sizeof(Size), error))
    return false;
  for (int i = 0; i < slots.count; i++) slots.at[i].page = layout->count;
  layout->pages[layout->count++] = size;
  return true;
}

// The strategies count in squares of the grid.
bool lay_pages(Slots slots, Rules rules, Layout *layout, Error *error) {
  int grid = rules.grid;
  rules.max_size /= grid;
  for (Slot *slot = slots.at; slot < slots.at + slots.count; slot++) {
    slot->width /= grid;
    slot->height /= grid;
  }
  if (!(rules.power_of_two ? lay_power_pages : lay_tight_pages)(slots, rules, layout, error)) return false;
  for (Slot *slot = slots.at; slot < slots.at + slots.count; slot++) {
    slot->width *= grid;
    slot->height *= grid;
    slot->x *= grid;
    slot->y *= grid;
  }
  for (Size *page = layout->pages; page < layout->pages + layout->count; page++)
    *page = (Size){page->width * grid, page->height * grid};
  return true;
}

int power_above(int side) {
  int power = 1;
  while (power < side) power *= 2;
  return power;
}
