// The descriptor of a picture format. A format is one file that defines `const Format format_NAME`; the
// Makefile lists them in contents.h, and all other code asks the descriptor.
#ifndef CODEC_FORMAT_H
#define CODEC_FORMAT_H

#include "core/job.h"

enum { EFFORT_DEFAULT = 3, EFFORT_MOST = 9 };

typedef struct {
  const Format *format;
  int quality;             // 0 to 100, or -1 for lossless
  int effort;              // 0 to EFFORT_MOST
  const uint8_t *in_piece; // optional, for a lossy page: a byte for each pixel, 0 for borders and gaps
} Encoding;

typedef struct {
  Image *image; // NULL only measures
  bool to_srgb; // only with an image

  // What the decoder found.
  int64_t width, height; // as stored
  int turn;              // that sets the picture upright
  bool animated;
  Bytes profile;  // with `to_srgb`: the ICC profile, which the caller applies and frees
  bool converted; // the decoder has applied it, to samples that an Image cannot hold
} Decoding;

struct Format {
  const char *name;       // as scripts spell it
  const char *title;      // as messages do
  const char *endings[4]; // without the dot, ended by NULL; files are written with the first
  const char *mime;
  int block;         // pages and pieces must lie on a grid of this many pixels
  bool opaque;       // it has no alpha
  bool exact_alpha;  // at any quality
  bool lossless;     // without a quality, it keeps all four channels everywhere
  bool lossy;        // it takes a quality
  bool palette;      // a picture of at most 256 colours takes fewer bytes
  bool mends_seams;  // its lossy encoder wants `in_piece`
  bool heavy_sheets; // a sheet often takes more bytes than its frames do as separate files

  bool (*sniff)(const uint8_t *data, size_t size);
  bool (*decode)(const uint8_t *data, size_t size, Decoding *decoding, Error *error);
  bool (*encode)(const Image *image, Encoding encoding, Bytes *out, Error *error);
};

// In the order of their files' names, ended by NULL.
extern const Format *const formats[];

// Lists of names, ended by NULL, for the choices of options: of all formats, of those that can hold any page
// exactly, and "none" followed by those with a palette.
extern const char *const format_names[];
extern const char *sheet_format_names[];
extern const char *palette_format_names[];

// NULL if no format has that name, or starts with those bytes.
const Format *format_named(const char *name);
const Format *format_sniff(const uint8_t *data, size_t size);

#endif
