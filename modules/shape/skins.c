#include "shape/skins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

typedef struct {
  int64_t channels[3];
} Light;

static void add_tint(Light *light, Pixel tint) {
  for (int channel = 0; channel < 3; channel++) light->channels[channel] += pixel_channel(tint, channel);
}

static void add_row(Light *row, int width, int y, const Skin *skin) {
  if (y < skin->y || y >= skin->y + skin->image->height) return;
  const Pixel *pixels = image_row(skin->image, y - skin->y);
  for (int x = max_int(skin->x, 0); x < min_int(skin->x + skin->image->width, width); x++)
    if (pixel_alpha(pixels[x - skin->x])) add_tint(&row[x], skin->tint);
}

// Light adds linearly and is shown through a gamma of 2, which keeps one stray frame among dozens visible.
static Pixel shown(Light light, Light full, Pixel ground) {
  int levels[3];
  for (int channel = 0; channel < 3; channel++) {
    int dark = pixel_channel(ground, channel);
    double share =
        light.channels[channel] ? (double)light.channels[channel] / (double)full.channels[channel] : 0;
    levels[channel] = dark + (int)((255 - dark) * sqrt(share));
  }
  return pixel_of(levels[0], levels[1], levels[2], 255);
}

bool skins_add(Image *picture, const Skin *skins, int count, Pixel ground, Error *error) {
  Light full = {0}, *row = memory_array((size_t)picture->width, sizeof *row, error);
  if (!row) return false;
  for (int i = 0; i < count; i++) add_tint(&full, skins[i].tint);
  for (int y = 0; y < picture->height; y++) {
    memset(row, 0, (size_t)picture->width * sizeof *row);
    for (int i = 0; i < count; i++) add_row(row, picture->width, y, &skins[i]);
    for (int x = 0; x < picture->width; x++) image_row(picture, y)[x] = shown(row[x], full, ground);
  }
  free(row);
  return true;
}
