// Still images in memory, whose formats are known by their content.
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "codec/foreign.h"
#include "codec/format.h"

// What to do with a file, and what was found in it, which is set as far as it is known on failure too.
typedef struct {
  const char *name; // optional: its ending names a format that the content does not
  Image *image;     // NULL only measures
  bool to_srgb;     // otherwise the stored values are kept

  const Format *format;
  const Foreign *foreign; // in place of `format`
  int64_t width, height;  // when it is upright
  bool animated, has_profile;
} Reading;

// The picture is turned upright by its EXIF orientation.
bool codec_read(const uint8_t *data, size_t size, Reading *reading, Error *error);

// Those two kinds of reading for a file that atlasrun wrote, whose values are never converted.
bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error);
bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error);

// Appends the file to `out`.
bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);

// The processor time spent inside the codecs so far, summed over threads.
double codec_seconds(void);

#endif
