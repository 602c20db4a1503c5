#include "stages/pack/layout.h"

#include <string.h>

int64_t slots_area(Slots slots) {
  int64_t area = 0;
  for (int i = 0; i < slots.count; i++) area += (int64_t)slots.at[i].width * slots.at[i].height;
  return area;
}

Size slots_extent(Slots slots) {
  Size extent = {0};
  for (int i = 0; i < slots.count; i++) {
    const Slot *slot = &slots.at[i];
    extent.width = max_int(extent.width, slot->x + (slot->turned ? slot->height : slot->width));
    extent.height = max_int(extent.height, slot->y + (slot->turned ? slot->width : slot->height));
  }
  return extent;
}

bool slots_copy(Slots slots, Slots *copy, Error *error) {
  *copy = (Slots){memory_array((size_t)slots.count, sizeof(Slot), error), slots.count};
  if (copy->at) memcpy(copy->at, slots.at, (size_t)slots.count * sizeof(Slot));
  return copy->at != NULL;
}

bool layout_add_page(Layout *layout, Slots slots, Size size, Error *error) {
  if (!memory_grow(&layout->pages, &layout->capacity, (size_t)layout->count + 1, sizeof(Size), error))
    return false;
  for (int i = 0; i < slots.count; i++) slots.at[i].page = layout->count;
  layout->pages[layout->count++] = size;
  return true;
}

int power_above(int side) {
  int power = 1;
  while (power < side) power *= 2;
  return power;
}
