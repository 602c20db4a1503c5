#include "core/tile.h"

// A round sprite that fills its cell touches two sides alike too, but along less than this part of them.
enum { LEAST_PART = 3 };

static bool sides_join(const Pixel *first, const Pixel *second, size_t step, int length) {
  int solid[2] = {0}, both = 0;
  for (size_t i = 0; i < (size_t)length; i++) {
    bool a = pixel_alpha(first[i * step]) == 255, b = pixel_alpha(second[i * step]) == 255;
    solid[0] += a;
    solid[1] += b;
    both += a && b;
  }
  return solid[0] == length || solid[1] == length ||
         (both == solid[0] && both == solid[1] && both * LEAST_PART >= length);
}

bool image_is_tile(const Image *image) {
  const Pixel *corner = image->pixels;
  return sides_join(corner, image_row(image, image->height - 1), 1, image->width) ||
         sides_join(corner, corner + image->width - 1, (size_t)image->width, image->height);
}
