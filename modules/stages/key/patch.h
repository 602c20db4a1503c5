// Connected patches of a matte, and the questions that are asked of them.
#ifndef KEY_PATCH_H
#define KEY_PATCH_H

#include "stages/key/matte.h"

typedef struct {
  const int *pixels;
  int area;
  Rect box;   // in the planes
  int middle; // its pixel nearest to the middle of the box
} Patch;

// Lists at `room` the pixels of `mask` that hang together with `first`, and takes them out of the mask. The
// mask must be 0 on the padding.
Patch patch_gather(const Matte *matte, Level *mask, int first, int *room);

// The same for pixels that are listed already.
Patch patch_of(const Matte *matte, const int *pixels, int area);

// Decides a question about a patch, with the clip's help. `evidence` is the logarithm of the odds for yes.
bool patch_ask(const Matte *matte, const Patch *patch, int topic, float evidence);

// Whether a patch that the figure encloses is to be cleared, by the evidence and the user's options. `alike`
// of its pixels have about the backdrop's colour, and are reported if it is kept though `suspect`.
bool patch_is_gap(const Matte *matte, const Patch *patch, float evidence, int alike, bool suspect);

// The cover that so many percent of its pixels do not exceed.
int patch_cover_below(const Matte *matte, const Patch *patch, int percent);

void patch_fill(const Patch *patch, Level *plane, Level value);

// Steps through a patch so that at most about `most` of its pixels are looked at.
static inline int patch_stride(const Patch *patch, int most) {
  return 1 + patch->area / most;
}

#endif
