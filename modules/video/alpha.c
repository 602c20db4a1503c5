#include "video/alpha.h"

// Out of 255: what compression may add to a pixel's brightness, and what is as good as black.
enum { RINGING = 24, BLACK = 4 };

// Luma, because halved chroma spills over an edge and takes single channels above the alpha.
static int brightness(Pixel pixel) {
  return (5 * pixel_channel(pixel, 0) + 9 * pixel_channel(pixel, 1) + 2 * pixel_channel(pixel, 2)) / 16;
}

static int strongest(Pixel pixel) {
  return max_int(pixel_channel(pixel, 0), max_int(pixel_channel(pixel, 1), pixel_channel(pixel, 2)));
}

AlphaSigns alpha_signs(const Image *image) {
  AlphaSigns signs = {0};
  for (size_t i = 0; i < image_area(image); i++) {
    Pixel pixel = image->pixels[i];
    int alpha = pixel_alpha(pixel);
    signs.above_alpha += strongest(pixel) > alpha;
    if (alpha == 255 || strongest(pixel) <= BLACK) continue;
    signs.too_bright += brightness(pixel) > alpha + RINGING;
    if (alpha == 0) continue;
    AlphaOctave *octave = signs.octaves;
    for (int rest = alpha; rest > 1; rest /= 2) octave++;
    octave->pixels++;
    octave->alpha += alpha;
    octave->color += strongest(pixel);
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
