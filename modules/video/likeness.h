// How alike any two frames of a clip are, from thumbnails, so that the frames themselves need not be kept.
#ifndef VIDEO_LIKENESS_H
#define VIDEO_LIKENESS_H

#include "core/image.h"
#include "core/memory.h"

// Every pair of frames is compared, so time and memory grow with the square of this.
enum { LIKENESS_MOST_FRAMES = 3600 };

// A zeroed Likeness has no frames.
typedef struct {
  int count;
  Bytes thumbnails;
  float *distances; // from likeness_measure on: for each frame, to each one before it
} Likeness;

bool likeness_add(Likeness *likeness, const Image *const *images, int count, Error *error);

// Once, after the last frame has been added.
bool likeness_measure(Likeness *likeness, Error *error);

void likeness_free(Likeness *likeness);

// The mean difference, out of 255, over the parts of the picture that move.
static inline double likeness_distance(const Likeness *likeness, int a, int b) {
  size_t later = (size_t)max_int(a, b);
  return a == b ? 0 : likeness->distances[later * (later - 1) / 2 + (size_t)min_int(a, b)];
}

#endif
