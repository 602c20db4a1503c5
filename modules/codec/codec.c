#include "codec/codec.h"

#include <stdatomic.h>

#include "codec/profile.h"
#include "os/clock.h"

static atomic_llong nanoseconds;

double codec_seconds(void) {
  return (double)atomic_load(&nanoseconds) * 1e-9;
}

static bool refuse(const Foreign *foreign, size_t size, Error *error) {
  if (foreign && foreign->source)
    return fail(error, "its format is %s; atlas.%s reads such files", foreign->title, foreign->source);
  if (foreign)
    return fail(error,
                "its format is %s, which cannot be read as a still; export it again as PNG, WebP or JPEG%s",
                foreign->title, foreign->is_video ? ", or read it with atlas.video" : "");
  return fail(error, "%s; export it again as PNG, WebP or JPEG",
              size ? "not an image: it does not start with the signature of a known format"
                   : "the file is empty");
}

static bool turn_upright(const Reading *reading, int turn, Error *error) {
  Image upright;
  if (!image_new_raw(&upright, reading->width, reading->height, error)) return false;
  pixels_copy(&upright, 0, 0, reading->image, image_rect(reading->image), turn, EDGE_CLEAR);
  image_replace(reading->image, &upright);
  return true;
}

static bool decode(const uint8_t *data, size_t size, Reading *reading, Error *error) {
  Decoding found = {.image = reading->image, .to_srgb = reading->image && reading->to_srgb};
  bool done = reading->format->decode(data, size, &found, error);
  reading->width = found.turn & TURN_TRANSPOSE ? found.height : found.width;
  reading->height = found.turn & TURN_TRANSPOSE ? found.width : found.height;
  reading->animated = found.animated;
  reading->has_profile = found.profile.size > 0;
  done = done && image_size_ok(reading->width, reading->height, error);
  if (done && reading->has_profile && !found.converted)
    done = profile_convert(found.profile.data, found.profile.size, found.image, error);
  bytes_free(&found.profile);
  return done && (!reading->image || !found.turn || turn_upright(reading, found.turn, error));
}

bool codec_read(const uint8_t *data, size_t size, Reading *reading, Error *error) {
  if (reading->image) *reading->image = (Image){0};
  reading->format = format_sniff(data, size);
  reading->foreign = reading->format ? NULL : foreign_find(data, size, reading->name);
  if (!reading->format) return refuse(reading->foreign, size, error);
  if (!reading->image) return decode(data, size, reading, error);
  long long start = clock_thread_nanoseconds();
  bool done = decode(data, size, reading, error);
  if (!done) image_free(reading->image);
  atomic_fetch_add(&nanoseconds, clock_thread_nanoseconds() - start);
  return done;
}

bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error) {
  Reading reading = {0};
  bool done = codec_read(data, size, &reading, error);
  *width = reading.width;
  *height = reading.height;
  return done;
}

bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error) {
  return codec_read(data, size, &(Reading){.image = image}, error);
}

bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  long long start = clock_thread_nanoseconds();
  bool done = encoding.format->encode(image, encoding, out, error);
  atomic_fetch_add(&nanoseconds, clock_thread_nanoseconds() - start);
  return done;
}
