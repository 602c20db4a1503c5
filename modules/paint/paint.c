#include "paint/paint.h"

#include <math.h>
#include <string.h>

#include "paint/raster.h"

static double gradient_position(const Brush *brush, int x, int y) {
  Point at = {x + 0.5 - brush->origin.x, y + 0.5 - brush->origin.y}, extent = brush->extent;
  if (brush->shade == SHADE_LINEAR)
    return (at.x * extent.x + at.y * extent.y) / (extent.x * extent.x + extent.y * extent.y);
  at = (Point){at.x / extent.x, at.y / extent.y};
  return sqrt(at.x * at.x + at.y * at.y);
}

static Tint tint_at(const Brush *brush, int x, int y) {
  if (brush->shade == SHADE_FLAT) return brush->colors[0];
  double position = gradient_position(brush, x, y);
  int next = 0;
  while (next < brush->color_count && brush->stops[next] <= position) next++;
  if (next == 0) return brush->colors[0];
  Tint tint = brush->colors[next - 1];
  if (next == brush->color_count) return tint;
  float share = (float)((position - brush->stops[next - 1]) / (brush->stops[next] - brush->stops[next - 1]));
  for (int c = 0; c < 4; c++)
    tint.channels[c] += (brush->colors[next].channels[c] - tint.channels[c]) * share;
  return tint;
}

// A mask keeps nothing where it does not reach.
static void clear_beside(const Image *image, int y, int left, int right) {
  memset(image_row(image, y), 0, (size_t)left * sizeof(Pixel));
  memset(image_row(image, y) + right, 0, (size_t)(image->width - right) * sizeof(Pixel));
}

typedef struct {
  const Image *image;
  const Brush *brush;
} Painting;

static void paint_row(void *context, int y, int left, int right, const double *coverage) {
  const Painting *painting = context;
  const Brush *brush = painting->brush;
  Pixel *row = image_row(painting->image, y);
  if (brush->blend == BLEND_MASK) clear_beside(painting->image, y, left, right);
  for (int x = left; x < right; x++) {
    float covered = (float)coverage[x];
    if (!brush->antialias) covered = covered >= 0.5F ? 1 : 0;
    if (covered > 0 || brush->blend == BLEND_MASK)
      row[x] = blend_pixel(row[x], tint_at(brush, x, y), covered * brush->opacity, brush->blend);
  }
}

bool paint_path(Image *image, const Path *path, const Brush *brush, Error *error) {
  Painting painting = {image, brush};
  return image_own(image, error) &&
         raster_path(path, image->width, image->height, paint_row, &painting, error);
}

static void lay_image(const Image *image, const Image *source, int x, int y, Blend blend, float opacity) {
  Rect both = rect_intersection(image_rect(image), (Rect){x, y, source->width, source->height});
  for (int row = 0; row < image->height; row++) {
    int right = row >= both.y && row < both.y + both.height ? both.x + both.width : both.x;
    if (blend == BLEND_MASK) clear_beside(image, row, both.x, right);
    Pixel *pixels = image_row(image, row);
    for (int column = both.x; column < right; column++) {
      Pixel paint = image_row(source, row - y)[column - x];
      if (pixel_alpha(paint) > 0 || blend == BLEND_MASK)
        pixels[column] = blend_pixel(pixels[column], tint_of(paint), opacity, blend);
    }
  }
}

bool paint_image(Image *image, const Image *source, int x, int y, Blend blend, float opacity, Error *error) {
  // With a reference of its own to the source, an image that is laid on itself is copied before the write.
  Image held = image_share(source);
  bool ok = image_own(image, error);
  if (ok) lay_image(image, &held, x, y, blend, opacity);
  image_free(&held);
  return ok;
}
