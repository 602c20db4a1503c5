#include "codec/aseprite/blend.h"

#include <math.h>
#include <stdlib.h>

static int quotient(int part, int whole) {
  return !part ? 0 : part >= whole ? 255 : (part * 255 + whole / 2) / whole;
}

static int screen(int below, int above) {
  return below + above - ase_times(below, above);
}

static int hard_light(int lit, int light) {
  return light < 128 ? ase_times(lit, 2 * light) : screen(lit, 2 * light - 255);
}

// As in the W3C's "Compositing and Blending".
static double soft_light(double lit, double light) {
  if (light <= 0.5) return lit - (1 - 2 * light) * lit * (1 - lit);
  return lit + (2 * light - 1) * ((lit <= 0.25 ? ((16 * lit - 12) * lit + 4) * lit : sqrt(lit)) - lit);
}

static int mix_channel(int mode, int below, int above) {
  switch (mode) {
  case ASE_MULTIPLY:
    return ase_times(below, above);
  case ASE_SCREEN:
    return screen(below, above);
  case ASE_OVERLAY:
    return hard_light(above, below);
  case ASE_DARKEN:
    return min_int(below, above);
  case ASE_LIGHTEN:
    return max_int(below, above);
  case ASE_DODGE:
    return quotient(below, 255 - above);
  case ASE_BURN:
    return 255 - quotient(255 - below, above);
  case ASE_HARD_LIGHT:
    return hard_light(below, above);
  case ASE_SOFT_LIGHT:
    return (int)floor(soft_light(below / 255.0, above / 255.0) * 255 + 0.5);
  case ASE_DIFFERENCE:
    return abs(below - above);
  case ASE_EXCLUSION:
    return below + above - 2 * ase_times(below, above);
  case ASE_ADDITION:
    return min_int(below + above, 255);
  case ASE_SUBTRACT:
    return max_int(below - above, 0);
  default:
    return quotient(below, above);
  }
}

typedef struct {
  double of[3];
} Color;

static Color color_of(Pixel pixel) {
  return (Color){
      {pixel_channel(pixel, 0) / 255.0, pixel_channel(pixel, 1) / 255.0, pixel_channel(pixel, 2) / 255.0}};
}

static double lowest(Color color) {
  return fmin(fmin(color.of[0], color.of[1]), color.of[2]);
}

static double highest(Color color) {
  return fmax(fmax(color.of[0], color.of[1]), color.of[2]);
}

static double luminosity(Color color) {
  return 0.3 * color.of[0] + 0.59 * color.of[1] + 0.11 * color.of[2];
}

// Aseprite departs from the W3C here: where two neighbouring channels share the lowest value, the first of
// them keeps it.
static Color with_saturation(Color color, Color model) {
  double low = lowest(color), high = highest(color), spread = highest(model) - lowest(model);
  int top = color.of[2] == high ? 2 : color.of[1] == high;
  Color result = {{0}};
  for (int i = 0; i < 3 && high > low; i++)
    result.of[i] = i == top ? spread : (color.of[i] - low) * spread / (high - low);
  if (color.of[1] == low && color.of[0] == low)
    result.of[0] = low;
  else if (color.of[1] == low && color.of[2] == low)
    result.of[1] = low;
  return result;
}

static Pixel with_luminosity(Color color, Color model) {
  double shift = luminosity(model) - luminosity(color);
  for (int i = 0; i < 3; i++) color.of[i] += shift;
  double grey = luminosity(color), low = lowest(color), high = highest(color);
  Pixel pixel = 0;
  for (int i = 0; i < 3; i++) {
    double value = color.of[i];
    if (low < 0 && grey > low) value = grey + (value - grey) * grey / (grey - low);
    if (high > 1 && high > grey) value = grey + (value - grey) * (1 - grey) / (high - grey);
    pixel |= (Pixel)clamp_int((int)(255 * value), 0, 255) << (8 * i);
  }
  return pixel;
}

// The colour that the mode gives where both are solid, without alpha.
static Pixel mix(int mode, Pixel below, Pixel above) {
  if (mode >= ASE_HUE && mode <= ASE_LUMINOSITY) {
    Color ground = color_of(below), paint = color_of(above);
    if (mode == ASE_HUE) return with_luminosity(with_saturation(paint, ground), ground);
    if (mode == ASE_SATURATION) return with_luminosity(with_saturation(ground, paint), ground);
    return mode == ASE_COLOR ? with_luminosity(paint, ground) : with_luminosity(ground, paint);
  }
  Pixel pixel = 0;
  for (int i = 0; i < 3; i++)
    pixel |= (Pixel)mix_channel(mode, pixel_channel(below, i), pixel_channel(above, i)) << (8 * i);
  return pixel;
}

// The blended colour counts as far as there is a ground, and then once more as far as both layers cover.
static Pixel blend(int mode, Pixel below, Pixel above, int cover) {
  int ground = pixel_alpha(below), alpha = screen(ground, cover), both = ase_times(ground, cover);
  Pixel mixed = mode == ASE_NORMAL ? above : mix(mode, below, above), pixel = (Pixel)alpha << 24;
  for (int i = 0; i < 3; i++) {
    int from = pixel_channel(below, i);
    int value = from + (pixel_channel(above, i) - from) * cover / alpha;
    if (mode != ASE_NORMAL) {
      int blended = from + (pixel_channel(mixed, i) - from) * cover / alpha;
      value += ase_times(blended - value, ground);
      value += ase_times(blended - value, both);
    }
    pixel |= (Pixel)value << (8 * i);
  }
  return pixel;
}

void ase_blend_row(Pixel *below, const Pixel *above, int count, int mode, int opacity) {
  for (int x = 0; x < count; x++) {
    if (!above[x]) continue;
    int cover = ase_times(pixel_alpha(above[x]), opacity);
    if (!pixel_alpha(below[x]) || (cover == 255 && mode == ASE_NORMAL))
      below[x] = (above[x] & 0xffffff) | (Pixel)cover << 24;
    else if (cover)
      below[x] = blend(mode, below[x], above[x], cover);
  }
}
