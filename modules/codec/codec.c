#include "codec/codec.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

static const struct {
  bool (*decode)(const uint8_t *data, size_t size, Decoding *decoding, Error *error);
  bool (*encode)(const Image *image, Encoding encoding, Bytes *out, Error *error);
} codecs[] = {
    [FORMAT_WEBP] = {webp_file_decode, webp_file_encode},
    [FORMAT_PNG] = {png_file_decode, png_file_encode},
    [FORMAT_JPEG] = {jpeg_file_decode, jpeg_file_encode},
};

static atomic_llong nanoseconds;

static long long thread_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

double codec_seconds(void) {
  return (double)atomic_load(&nanoseconds) * 1e-9;
}

Format codec_sniff(const uint8_t *data, size_t size) {
  if (size >= 4 && memcmp(data, "\x89PNG", 4) == 0) return FORMAT_PNG;
  if (size >= 12 && memcmp(data, "RIFF", 4) == 0 && memcmp(data + 8, "WEBP", 4) == 0) return FORMAT_WEBP;
  if (size >= 3 && memcmp(data, "\xff\xd8\xff", 3) == 0) return FORMAT_JPEG;
  return FORMAT_UNSET;
}

static bool read_picture(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  Format format = codec_sniff(data, size);
  if (format == FORMAT_UNSET)
    return fail(error, "%s; export it again as PNG, WebP or JPEG",
                size ? "not an image: it does not start with the signature of a known format"
                     : "the file is empty");
  return codecs[format].decode(data, size, decoding, error);
}

bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error) {
  Decoding decoding = {0};
  if (!read_picture(data, size, &decoding, error)) return false;
  *width = decoding.width;
  *height = decoding.height;
  return image_size_ok(*width, *height, error);
}

bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error) {
  long long start = thread_time();
  *image = (Image){0};
  bool done = read_picture(data, size, &(Decoding){.image = image}, error);
  if (!done) image_free(image);
  atomic_fetch_add(&nanoseconds, thread_time() - start);
  return done;
}

bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  long long start = thread_time();
  bool done = codecs[encoding.format].encode(image, encoding, out, error);
  atomic_fetch_add(&nanoseconds, thread_time() - start);
  return done;
}
