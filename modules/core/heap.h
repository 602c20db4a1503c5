// A queue that gives the item with the highest worth first, and of equals the one with the lowest index.
#ifndef CORE_HEAP_H
#define CORE_HEAP_H

#include "core/memory.h"

typedef struct {
  double worth;
  int index;
} Entry;

// A zeroed Heap is empty; free() its entries.
typedef struct {
  Entry *entries;
  size_t count, capacity;
} Heap;

bool heap_push(Heap *heap, double worth, int index, Error *error);

// The heap must not be empty.
Entry heap_pop(Heap *heap);

#endif
