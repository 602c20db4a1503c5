#include "video/alpha.h"

#include <stdlib.h>

// Out of 255: what compression may add to a pixel's brightness, and what is as good as black.
enum { RINGING = 24, BLACK = 4 };

// Two pixels tell the readings apart if a product would leave this much between them, out of 255.
enum { TELLING_STEP = 8 };

// In pixels. A soft glow takes many to change its alpha by a telling step.
enum { FARTHEST = 32 };

// Luma, because halved chroma spills over an edge and takes single channels above the alpha.
static int brightness(Pixel pixel) {
  return (5 * pixel_channel(pixel, 0) + 9 * pixel_channel(pixel, 1) + 2 * pixel_channel(pixel, 2)) / 16;
}

static int strongest(Pixel pixel) {
  return max_int(pixel_channel(pixel, 0), max_int(pixel_channel(pixel, 1), pixel_channel(pixel, 2)));
}

static Pixel most_opaque_around(const Image *image, int x, int y, int reach) {
  const Pixel *row = image_row(image, y);
  Pixel around[] = {row[max_int(x - reach, 0)], row[min_int(x + reach, image->width - 1)],
                    image_row(image, max_int(y - reach, 0))[x],
                    image_row(image, min_int(y + reach, image->height - 1))[x]};
  Pixel best = around[0];
  for (int i = 1; i < 4; i++)
    if (pixel_alpha(around[i]) > pixel_alpha(best)) best = around[i];
  return best;
}

// A pixel that is much darker than the product is a shadow or an outline, and so no sign of one.
static void compare_with_nearest(const Image *image, int x, int y, AlphaSigns *signs) {
  Pixel pixel = image_row(image, y)[x];
  for (int reach = 1; reach <= FARTHEST; reach *= 2) {
    Pixel other = most_opaque_around(image, x, y, reach);
    if (pixel_alpha(other) <= pixel_alpha(pixel)) continue;
    int straight = strongest(other), product = straight * pixel_alpha(pixel) / pixel_alpha(other);
    if (straight - product < TELLING_STEP) continue;
    int miss = strongest(pixel) - product;
    if (2 * abs(miss) < min_int(straight - product, product))
      signs->fading++;
    else if (miss > 0 || product > 2 * BLACK)
      signs->level++;
    return;
  }
}

AlphaSigns alpha_signs(const Image *image) {
  AlphaSigns signs = {0};
  for (int y = 0; y < image->height; y++) {
    const Pixel *row = image_row(image, y);
    for (int x = 0; x < image->width; x++) {
      int alpha = pixel_alpha(row[x]);
      if (alpha == 255 || strongest(row[x]) <= BLACK) continue;
      signs.too_bright += brightness(row[x]) > alpha + RINGING;
      if (alpha == 0) continue;
      signs.tinted++;
      compare_with_nearest(image, x, y, &signs);
    }
  }
  return signs;
}

static int divided(Pixel pixel, int channel) {
  int alpha = pixel_alpha(pixel);
  return min_int((pixel_channel(pixel, channel) * 255 + alpha / 2) / alpha, 255);
}

void alpha_divide(Image *image) {
  for (size_t i = 0; i < image_area(image); i++) {
    Pixel pixel = image->pixels[i];
    int alpha = pixel_alpha(pixel);
    if (alpha > 0 && alpha < 255)
      image->pixels[i] = pixel_of(divided(pixel, 0), divided(pixel, 1), divided(pixel, 2), alpha);
  }
}
