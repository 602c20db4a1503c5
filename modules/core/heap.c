#include "core/heap.h"

static bool precedes(Entry a, Entry b) {
  return a.worth != b.worth ? a.worth > b.worth : a.index < b.index;
}

bool heap_push(Heap *heap, double worth, int index, Error *error) {
  if (!memory_grow(&heap->entries, &heap->capacity, heap->count + 1, sizeof(Entry), error)) return false;
  Entry entry = {worth, index};
  size_t place = heap->count++;
  for (; place && precedes(entry, heap->entries[(place - 1) / 2]); place = (place - 1) / 2)
    heap->entries[place] = heap->entries[(place - 1) / 2];
  heap->entries[place] = entry;
  return true;
}

Entry heap_pop(Heap *heap) {
  Entry *entries = heap->entries, first = entries[0], last = entries[--heap->count];
  size_t place = 0;
  for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
    if (child + 1 < heap->count && precedes(entries[child + 1], entries[child])) child++;
    if (!precedes(entries[child], last)) break;
    entries[place] = entries[child];
  }
  entries[place] = last;
  return first;
}
