#include "stages/verify/compare.h"

#include <stdlib.h>
#include <string.h>

static int color_difference(Pixel a, Pixel b) {
  int sum = 0;
  for (int c = 0; c < 3; c++) sum += abs(pixel_channel(a, c) - pixel_channel(b, c));
  return sum;
}

static void add_error(ColorError *total, int difference) {
  total->sum += difference;
  total->pixels++;
}

static bool equal(const Frame *reference, Pixel want, Pixel got) {
  return reference->data ? want == got : pixels_look_alike(want, got);
}

Comparison compare_frame(const Frame *reference, const Rebuilt *rebuilt, bool lossy) {
  const Pixel *wanted = reference->image.pixels, *found = rebuilt->image.pixels;
  size_t area = image_area(&reference->image);
  Comparison result = {0};
  lossy = lossy && !reference->data;
  if (!lossy && memcmp(wanted, found, area * sizeof(Pixel)) == 0) return result;
  int most = 0;
  for (size_t i = 0; i < area; i++) {
    Pixel want = wanted[i], got = found[i];
    bool measured = lossy && rebuilt->marks[i] & MARK_LOSSY;
    if (measured ? pixel_alpha(want) != pixel_alpha(got) : !equal(reference, want, got)) {
      if (!result.wrong++) result.first_wrong = i;
    } else if (measured && pixel_alpha(want)) {
      int difference = color_difference(want, got);
      add_error(&result.visible, difference);
      add_error(rebuilt->marks[i] & MARK_EDGE ? &result.edge : &result.inside, difference);
      if (pixel_alpha(want) == 255) add_error(&result.solid, difference);
      if (difference > most) result.worst = i;
      most = max_int(most, difference);
    }
  }
  return result;
}

// Red over a dim silhouette: full red for any difference where it had to be exact, else by its size.
static Pixel difference_pixel(const Frame *reference, Pixel want, Pixel got, bool exact) {
  int grey = 16 + pixel_alpha(want) / 6;
  if (equal(reference, want, got)) return pixel_of(grey, grey, grey, 255);
  if (exact || pixel_alpha(want) != pixel_alpha(got)) return pixel_of(255, 0, 0, 255);
  return pixel_of(min_int(grey + 4 * color_difference(want, got), 255), grey, grey, 255);
}

bool compare_picture(const Frame *reference, const Rebuilt *rebuilt, bool exact, Image *picture,
                     Error *error) {
  int width = reference->image.width, height = reference->image.height;
  // A frame too large to stand three abreast gets the difference alone.
  size_t panels = image_new_raw(picture, 3 * (int64_t)width, height, error) ? 3 : 1;
  if (panels == 1 && !image_new_raw(picture, width, height, error)) return false;
  for (int y = 0; y < height; y++) {
    const Pixel *want = image_row(&reference->image, y), *got = image_row(&rebuilt->image, y);
    Pixel *out = image_row(picture, y);
    if (panels == 3) {
      memcpy(out, want, (size_t)width * sizeof(Pixel));
      memcpy(out + width, got, (size_t)width * sizeof(Pixel));
    }
    out += (panels - 1) * (size_t)width;
    for (int x = 0; x < width; x++) out[x] = difference_pixel(reference, want[x], got[x], exact);
  }
  return true;
}
