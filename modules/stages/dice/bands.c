// dice { band = N }: bands from the top of the ink, split where they run empty.
#include <stdlib.h>

#include "stages/dice/cuts.h"

static bool split_band(Rects *pieces, const Image *image, Rect band, int gap, Rules rules, Error *error) {
  Pixel *merged = memory_array((size_t)band.width, sizeof *merged, error);
  if (!merged) return false;
  for (int y = band.y; y < band.y + band.height; y++)
    for (int x = 0; x < band.width; x++) merged[x] |= image_row(image, y)[band.x + x];
  bool ok = true;
  for (int first = 0; ok && first < band.width; first++) {
    if (!pixel_alpha(merged[first])) continue;
    int end = first + 1;
    for (int x = end; x < band.width && x - end <= gap; x++)
      if (pixel_alpha(merged[x])) end = x + 1;
    ok = rects_add_fitting(pieces, image, (Rect){band.x + first, band.y, end - first, band.height}, rules,
                           error);
    first = end;
  }
  free(merged);
  return ok;
}

bool dice_bands(Rects *pieces, const Image *image, Rect box, int band, int gap, Rules rules, Error *error) {
  for (int y = 0; y < box.height; y += band) {
    Rect rows = {box.x, box.y + y, box.width, min_int(band, box.height - y)};
    if (!split_band(pieces, image, rows, gap, rules, error)) return false;
  }
  return true;
}
