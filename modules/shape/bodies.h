// Parts figures that touch.
#ifndef SHAPE_BODIES_H
#define SHAPE_BODIES_H

#include "shape/islands.h"

typedef struct {
  int shore;    // ink no more opaque than this has no thickness
  int least;    // pixels in a body
  int neck;     // the thickest joint between two bodies, in % of the thinner body
  bool halfway; // bodies meet halfway between them, unless the joint is as thin as a weapon; else at the
                // weakest
} BodyRule;

// Shares the ink of one island out among its bodies: the thick parts that only necks join. Each gets its
// limbs and what they hold. The results are those of islands_find, without straits; one body alone is not
// listed.
bool bodies_find(const Image *image, BodyRule rule, Image *labels, Chart *chart, Error *error);

#endif
