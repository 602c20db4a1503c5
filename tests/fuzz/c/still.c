// PNG, WebP and JPEG: the sniffing, the buffers that the libraries are given, and the ways out after an
// error.
#include <string.h>
#include <zlib.h>

#include "codec/codec.h"
#include "fuzz.h"

// Without this, nearly every changed PNG would stop at a checksum.
static void repair_checksums(uint8_t *data, size_t size) {
  for (size_t at = 8; at + 12 <= size;) {
    size_t length = 0;
    for (int i = 0; i < 4; i++) length = length << 8 | data[at + i];
    if (length > size - at - 12) return;
    uLong sum = crc32_z(0, data + at + 4, length + 4);
    for (int i = 0; i < 4; i++) data[at + 8 + length + i] = (uint8_t)(sum >> (24 - 8 * i));
    at += length + 12;
  }
}

static void fuzz(const uint8_t *data, size_t size) {
  uint8_t *file = malloc(size + !size);
  REQUIRE(file);
  memcpy(file, data, size);
  if (format_sniff(file, size) == format_named("png")) repair_checksums(file, size);
  int64_t width = 0, height = 0;
  Error error = {0};
  bool measured = codec_measure(file, size, &width, &height, &error);
  REQUIRE(measured || error.message[0]);
  error.message[0] = 0;
  Image image;
  if (codec_read(file, size, &(Reading){.image = &image, .to_srgb = true}, &error))
    REQUIRE(measured && image.width == width && image.height == height);
  else
    REQUIRE(error.message[0] && !image.pixels);
  image_free(&image);
  free(file);
}
