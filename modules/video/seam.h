// How a cut from one place in a clip to another looks. The eye finds the one part that jumps, and forgives a
// part that was moving fast anyway, so each tile is judged beside its own steps and the worst one counts.
#ifndef VIDEO_SEAM_H
#define VIDEO_SEAM_H

#include "video/likeness.h"

// The worst tile's jump, and the step that would pass unseen there. Both are distances.
typedef struct {
  float jump, step;
} Seam;

static inline float seam_ratio(Seam seam) {
  return seam.jump / seam.step;
}

static inline Seam seam_worse(Seam a, Seam b) {
  return b.jump * a.step > a.jump * b.step ? b : a;
}

// A frame of a clip that has been measured.
typedef struct {
  const Likeness *clip;
  int frame;
} Spot;

// Showing `b` where `a` was due. Their neighbours are compared too, so a change of velocity is a jump.
Seam seam_between(Spot a, Spot b);

// Playing a clip's first frame after its last, with no later frame to compare it with.
Seam seam_of_whole(const Likeness *clip);

#endif
