// One number a pixel, and the neighbourhood filters that the matte is built from.
#ifndef KEY_PLANE_H
#define KEY_PLANE_H

#include <stdint.h>

typedef int16_t Level;

typedef enum { FILTER_GROW, FILTER_SHRINK, FILTER_BLUR } Filter;

// The size that a set of planes shares, and one spare plane for the filters to work in.
typedef struct {
  int width, height;
  Level *spare;
} Planes;

// Applies a 3x3 maximum, minimum or binomial mean `times` times, at least once. `to` may be `from`.
void plane_filter(const Planes *planes, Filter filter, int times, const Level *from, Level *to);

#endif
