// Weighs one part of a figure that has a plain backdrop's colour: the gap inside an arm, or the white of an
// eye.
#ifndef KEY_POCKET_H
#define KEY_POCKET_H

#include "stages/key/patch.h"

enum { BANKS = 2, SHADES = 6, BINS = SHADES * SHADES * SHADES };

// What the figure shows along its outer edge. A gap is bounded by the same kind of edge.
typedef struct {
  const Matte *matte;
  const Level *bare;
  int size;                // the root of its area, in pixels
  int depths[BANKS];       // at which the colours are taken: in an outline, and behind it
  int colors[BANKS][BINS]; // how often each is found there
  int samples;
} Silhouette;

// Fills in all but `matte` and `bare`. Overwrites the second scratch plane.
void silhouette_measure(Silhouette *silhouette);

// The evidence that it is a gap, by its colour, shape and border. `inside` marks its pixels. `seam` is the
// length of the shortest line of ink from it to the open backdrop, or 0 if none is known.
float pocket_weigh(const Silhouette *silhouette, const Patch *patch, const Level *inside, int seam);

#endif
