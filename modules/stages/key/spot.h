// One pixel that holds both figure and backdrop, and the estimate of what it is without the backdrop.
#ifndef KEY_SPOT_H
#define KEY_SPOT_H

#include "stages/key/matte.h"

// Colours here are luma and chroma less the backdrop's, so what is seen is alpha times the figure's colour.
typedef struct {
  Vec figure;
  float alpha;
  float trust; // in `figure`: 1 on solid paint, and less for each pixel that did not quite fit on the way
} Guess;

typedef struct {
  Guess guess, next;
  Vec seen, behind;  // `behind` as red, green and blue
  float first_alpha; // by the pixel's own colour alone
  float doubt;       // the standard error of the last fit of alpha
  int at;
  bool settled;
  bool inner; // it and all its neighbours are opaque
} Spot;

enum { LAYERS = 16 };

// The spots to solve come first, by layer, with those that no layer reaches last; then their neighbours.
typedef struct {
  Spot *spots;
  int *index; // of each pixel's spot
  int ends[LAYERS + 1];
  int solved, count;
} Solver;

Spot spot_new(const Matte *matte, int at);

// Improves the spots from `first` to before `end`, all at once, from their neighbours. `index` gives a
// pixel's place in `spots`, and is set for all of those.
void spots_refine(const Matte *matte, Spot *spots, const int *index, int first, int end);

// Evens the solved edges of lossy footage, which may give a clear neighbour some opacity. `solved` marks the
// pixels whose spots were solved. Overwrites the second and third scratch planes.
void contour_smooth(const Matte *matte, const Solver *solver, const Level *solved);

// A veil's opacity by its colour alone.
static inline float veil_alpha(const Matte *matte, int at) {
  return ramp((float)matte->cover[at] / FULL, matte->tolerance, 1);
}

#endif
