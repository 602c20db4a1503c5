// A seeded sequence for the searches, the same on every machine.
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

// From 0 to `count` - 1.
static inline int random_below(uint64_t *state, int count) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (int)((*state >> 32) * (uint64_t)count >> 32);
}

#endif
