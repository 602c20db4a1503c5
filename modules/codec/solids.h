// A palette's colours are averages, so a quantizer leaves solid pixels slightly translucent, and gives clear
// ones a faint colour. Whatever lies behind the sprite would show through.
#ifndef CODEC_SOLIDS_H
#define CODEC_SOLIDS_H

#include "core/image.h"

// Makes clear and solid again what is so in `source`. A colour that solid pixels share with others becomes
// solid if its alpha is at least `least_raised`; otherwise they get a colour of their own. Returns the number
// of colours, clear included, or 0 if `reduced` has no palette.
int solids_restore(Image *reduced, const Image *source, int least_raised);

#endif
