// A rebuilt frame against its reference.
#ifndef STAGES_VERIFY_COMPARE_H
#define STAGES_VERIFY_COMPARE_H

#include "stages/verify/rebuild.h"

typedef struct {
  int64_t wrong; // pixels that had to be equal and are not
  size_t first_wrong;
  // The colour error that lossy pages added.
  ColorError visible, solid, edge, inside;
  size_t worst;
} Comparison;

// With `lossy`, pixels from a lossy page need only keep their alpha, and their colour is measured.
Comparison compare_frame(const Frame *reference, const Rebuilt *rebuilt, bool lossy);

// The reference, the rebuilt frame, and where they differ, side by side.
bool compare_picture(const Frame *reference, const Rebuilt *rebuilt, bool exact, Image *picture,
                     Error *error);

#endif
