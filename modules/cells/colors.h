// One small palette for pictures whose colours are noisy copies of a few.
#ifndef CELLS_COLORS_H
#define CELLS_COLORS_H

#include "core/image.h"

// Colours that `noise` levels could have made of one become one, unless `most` is given: then up to that many
// stay. Alpha is left as it is. `used` gets the size of the palette.
bool colors_reduce(Image *images, int count, double noise, int most, int *used, Error *error);

#endif
