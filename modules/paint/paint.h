// Painting on images. Each call takes the image for its own first, and on failure leaves it as it was.
#ifndef PAINT_PAINT_H
#define PAINT_PAINT_H

#include "paint/blend.h"
#include "paint/path.h"

enum { BRUSH_COLORS = 64, BLUR_RADIUS = 1000 };

typedef enum { SHADE_FLAT, SHADE_LINEAR, SHADE_RADIAL } Shade;

typedef struct {
  Shade shade;
  Point origin; // where a gradient starts
  Point extent; // linear: from there to its end; radial: its radii. Never zero
  int color_count;
  Tint colors[BRUSH_COLORS];
  double stops[BRUSH_COLORS]; // where each colour lies, rising from 0 to 1
  Blend blend;
  float opacity;
  bool antialias; // without it, a pixel is painted in full if at least half of it is covered
} Brush;

bool paint_path(Image *image, const Path *path, const Brush *brush, Error *error);

// Lays the source, which may be the image itself, with its corner at (x, y).
bool paint_image(Image *image, const Image *source, int x, int y, Blend blend, float opacity, Error *error);

// A nearly Gaussian blur whose standard deviation is about half the radius. The edge pixels go on for ever.
bool paint_blur(Image *image, double radius, Error *error);

#endif
