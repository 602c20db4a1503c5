#include "codec/exif.h"

#include <string.h>

#include "core/pixels.h"

enum { PREFIX = 6, HEADER = 8, ENTRY = 12, TAG_ORIENTATION = 0x0112, TYPE_SHORT = 3 };

static size_t number_at(const uint8_t *data, int length, bool big_endian) {
  size_t value = 0;
  for (int i = 0; i < length; i++) value = value << 8 | data[big_endian ? i : length - 1 - i];
  return value;
}

int exif_turn(const uint8_t *tiff, size_t size) {
  static const int turns[] = {0, 0, TURN_MIRROR_X, 3, TURN_MIRROR_Y, TURN_TRANSPOSE, TURN_CW, 7, TURN_CCW};
  if (size >= PREFIX && memcmp(tiff, "Exif\0", PREFIX) == 0) {
    tiff += PREFIX;
    size -= PREFIX;
  }
  if (size < HEADER || (memcmp(tiff, "II", 2) != 0 && memcmp(tiff, "MM", 2) != 0)) return 0;
  bool big_endian = tiff[0] == 'M';
  size_t at = number_at(tiff + 4, 4, big_endian);
  if (at > size - 2) return 0;
  size_t entries = number_at(tiff + at, 2, big_endian);
  for (at += 2; entries > 0 && at + ENTRY <= size; entries--, at += ENTRY) {
    if (number_at(tiff + at, 2, big_endian) != TAG_ORIENTATION) continue;
    size_t orientation =
        number_at(tiff + at + 8, number_at(tiff + at + 2, 2, big_endian) == TYPE_SHORT ? 2 : 4, big_endian);
    return orientation < sizeof turns / sizeof *turns ? turns[orientation] : 0;
  }
  return 0;
}
