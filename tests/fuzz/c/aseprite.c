// Aseprite files, to their last frame.
#include <string.h>

#include "codec/aseprite/sprite.h"
#include "fuzz.h"

enum { MOST_WORK = 1 << 20 }; // pixels; more is only slow

static void draw_all(AseSprite *sprite) {
  Error error = {0};
  bool *shown = memory_array(sprite->layers.count, sizeof *shown, &error);
  REQUIRE(shown);
  for (size_t i = 0; i < sprite->layers.count; i++) shown[i] = sprite->layers.items[i].visible;
  for (int frame = 0; frame < (int)sprite->frames.count; frame++) {
    Image image = {0};
    error.message[0] = 0;
    bool done = ase_draw(sprite, (AseRequest){frame, 1, shown, true}, (Image *[]){&image}, &error);
    REQUIRE(done ? image.width == sprite->width && image.height == sprite->height : error.message[0] != 0);
    image_free(&image);
  }
  free(shown);
}

static void fuzz(const uint8_t *data, size_t size) {
  AseSprite sprite = {0};
  Error error = {0};
  if (ase_open(&sprite, data, size, &error)) {
    for (size_t i = 0; i < sprite.slices.count; i++)
      REQUIRE(sprite.slices.items[i].first_key + sprite.slices.items[i].key_count <= sprite.keys.count);
    if (sprite.work <= MOST_WORK) draw_all(&sprite);
  } else {
    REQUIRE(strchr(error.message, ';')); // the remedy
  }
  ase_close(&sprite);
}
