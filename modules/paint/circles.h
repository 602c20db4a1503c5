// A square texture of packed circles that tiles. In a circle, red and green are the position inside it, blue
// is its random ID, and alpha falls from the centre to the edge, where it is 1. The rest is (0, 0, 0, 0).
#ifndef PAINT_CIRCLES_H
#define PAINT_CIRCLES_H

#include "core/image.h"

// The time and the memory grow with the square of size / min_radius, so that is bounded.
enum { CIRCLES_FINEST = 2048 };

typedef struct {
  int size;
  double min_radius, max_radius, gap;
  double bias; // 0 to 1
  uint64_t seed;
} CircleSettings;

// Makes the image, and counts its circles.
bool circles_texture(const CircleSettings *settings, Image *image, int *count, Error *error);

#endif
