// EXIF data, with or without JPEG's prefix.
#include "codec/exif.h"
#include "fuzz.h"

static void fuzz(const uint8_t *data, size_t size) {
  int turn = exif_turn(data, size);
  REQUIRE(turn >= 0 && turn <= 7);
}
