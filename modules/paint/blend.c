#include "paint/blend.h"

const char *const blend_names[] = {"over", "under", "atop", "add", "multiply", "erase", "mask", NULL};

Tint tint_of(Pixel pixel) {
  Tint tint = {.channels[3] = (float)pixel_alpha(pixel) / 255};
  for (int c = 0; c < 3; c++) tint.channels[c] = (float)pixel_channel(pixel, c) / 255 * tint.channels[3];
  return tint;
}

static int to_byte(float value) {
  return min_int((int)(value * 255 + 0.5F), 255);
}

static Pixel pixel_from(Tint tint) {
  const float *channels = tint.channels;
  float alpha = channels[3] < 1 ? channels[3] : 1;
  if (to_byte(alpha) == 0) return 0;
  return pixel_of(to_byte(channels[0] / alpha), to_byte(channels[1] / alpha), to_byte(channels[2] / alpha),
                  to_byte(alpha));
}

static Pixel faded(Pixel pixel, float kept) {
  Pixel alpha = (Pixel)to_byte((float)pixel_alpha(pixel) / 255 * kept);
  return alpha ? (pixel & 0xffffff) | alpha << 24 : 0;
}

Pixel blend_pixel(Pixel pixel, Tint paint, float amount, Blend blend) {
  float cover = paint.channels[3] * amount;
  if (blend == BLEND_MASK) return faded(pixel, cover);
  if (cover <= 0) return pixel;
  if (blend == BLEND_ERASE) return faded(pixel, 1 - cover);

  Tint tint = tint_of(pixel);
  float alpha = tint.channels[3];
  float of_paint = blend == BLEND_UNDER ? 1 - alpha : blend == BLEND_ATOP ? alpha : 1;
  float of_pixel = blend == BLEND_UNDER || blend == BLEND_ADD ? 1 : 1 - cover;
  for (int c = 0; c < 4; c++) {
    if (blend == BLEND_MULTIPLY) of_paint = 1 - alpha + tint.channels[c];
    tint.channels[c] = paint.channels[c] * amount * of_paint + tint.channels[c] * of_pixel;
  }
  return pixel_from(tint);
}
