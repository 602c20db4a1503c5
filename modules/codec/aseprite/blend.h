// Aseprite's blend modes, with its rounding, so that a frame equals what Aseprite exports.
#ifndef CODEC_ASEPRITE_BLEND_H
#define CODEC_ASEPRITE_BLEND_H

#include "core/image.h"

// By their numbers in a file.
enum {
  ASE_NORMAL,
  ASE_MULTIPLY,
  ASE_SCREEN,
  ASE_OVERLAY,
  ASE_DARKEN,
  ASE_LIGHTEN,
  ASE_DODGE,
  ASE_BURN,
  ASE_HARD_LIGHT,
  ASE_SOFT_LIGHT,
  ASE_DIFFERENCE,
  ASE_EXCLUSION,
  ASE_HUE,
  ASE_SATURATION,
  ASE_COLOR,
  ASE_LUMINOSITY,
  ASE_ADDITION,
  ASE_SUBTRACT,
  ASE_DIVIDE,
  ASE_BLEND_MODES
};

// A product in 255ths. It may be negative, where the shifts round down.
static inline int ase_times(int value, int share) {
  int product = value * share + 128;
  return (product + (product >> 8)) >> 8;
}

void ase_blend_row(Pixel *below, const Pixel *above, int count, int mode, int opacity);

#endif
