#include "codec/codec.h"

#include <stdatomic.h>

#include "os/clock.h"

static atomic_llong nanoseconds;

double codec_seconds(void) {
  return (double)atomic_load(&nanoseconds) * 1e-9;
}

static bool read_picture(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  const Format *format = format_sniff(data, size);
  if (!format)
    return fail(error, "%s; export it again as PNG, WebP or JPEG",
                size ? "not an image: it does not start with the signature of a known format"
                     : "the file is empty");
  return format->decode(data, size, decoding, error);
}

bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error) {
  Decoding decoding = {0};
  if (!read_picture(data, size, &decoding, error)) return false;
  *width = decoding.width;
  *height = decoding.height;
  return image_size_ok(*width, *height, error);
}

bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error) {
  long long start = clock_thread_nanoseconds();
  *image = (Image){0};
  bool done = read_picture(data, size, &(Decoding){.image = image}, error);
  if (!done) image_free(image);
  atomic_fetch_add(&nanoseconds, clock_thread_nanoseconds() - start);
  return done;
}

bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  long long start = clock_thread_nanoseconds();
  bool done = encoding.format->encode(image, encoding, out, error);
  atomic_fetch_add(&nanoseconds, clock_thread_nanoseconds() - start);
  return done;
}
