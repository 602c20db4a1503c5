#include "stages/verify/texture.h"

#include <stdlib.h>

#include "core/pixels.h"

int texture_proved_levels(const TextureSource *source) {
  int levels = 1;
  while (levels <= source->mipmaps && (source->page->width | source->page->height) % (1 << levels) == 0)
    levels++;
  return levels;
}

// The premultiplied mean of a square, for each channel.
static void mean_of_square(const Image *image, int left, int top, int side, int mean[4]) {
  int sums[4] = {0}, total = 255 * side * side;
  for (int y = top; y < top + side; y++)
    for (const Pixel *pixel = image_row(image, y) + left, *end = pixel + side; pixel < end; pixel++)
      for (int c = 0; c < 4; c++) sums[c] += (c < 3 ? pixel_channel(*pixel, c) : 255) * pixel_alpha(*pixel);
  for (int c = 0; c < 4; c++) mean[c] = (sums[c] + total / 2) / total;
}

static bool is_near_ink(const TextureSource *source, Rect piece, Rect texel, int span) {
  Rect own = rect_on_grid(rect_grown(piece, source->border), 1 << source->mipmaps);
  Rect part = rect_intersection(rect_intersection(own, rect_on_grid(texel, span)), image_rect(source->page));
  return !rect_empty(pixels_ink_box(source->page, part));
}

TextureError texture_compare(const TextureSource *source, Rect piece, const Levels *decoded, int level,
                             int block) {
  TextureError found = {0};
  int side = 1 << level;
  Rect covered = rect_on_grid(piece, side);
  for (int y = covered.y; y < covered.y + covered.height; y += side) {
    for (int x = covered.x; x < covered.x + covered.width; x += side) {
      int want[4], got[4], difference = 0;
      mean_of_square(source->page, x, y, side, want);
      for (int c = 0; c < 4; c++)
        got[c] = pixel_channel(image_row(&decoded->at[level], y / side)[x / side], c);
      if (source->straight) mean_of_square(&decoded->at[level], x / side, y / side, 1, got);
      for (int c = 0; c < 4; c++) {
        int off = abs(want[c] - got[c]);
        *(c < 3 ? &found.color : &found.alpha) += off;
        difference += off * off;
      }
      found.squares += difference;
      found.visible += want[3] > 0;
      found.stray +=
          difference && !want[3] && !is_near_ink(source, piece, (Rect){x, y, side, side}, block * side);
    }
  }
  return found;
}
