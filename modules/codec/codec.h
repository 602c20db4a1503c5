// Still images in memory: PNG, WebP and JPEG, known by their content.
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "core/job.h"

// The format that the first bytes announce, or FORMAT_UNSET.
Format codec_sniff(const uint8_t *data, size_t size);

// The size of the picture as it will be decoded, without decoding it.
bool codec_measure(const uint8_t *data, size_t size, int64_t *width, int64_t *height, Error *error);

// Gives the stored values: no gamma or colour profile is applied. A JPEG is turned upright.
bool codec_decode(const uint8_t *data, size_t size, Image *image, Error *error);

enum { EFFORT_DEFAULT = 3, EFFORT_MOST = 9 };

typedef struct {
  Format format;
  int quality;             // 0 to 100, or -1 for lossless
  int effort;              // 0 to EFFORT_MOST
  const uint8_t *in_piece; // optional, for a lossy page: a byte for each pixel, 0 for borders and gaps
} Encoding;

// Appends the file to `out`. Lossless files keep all four channels everywhere, and lossy WebP keeps alpha.
bool codec_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);

// The processor time spent inside the codecs so far, summed over threads.
double codec_seconds(void);

// The formats behind those calls. A decoder that is given no image only measures.
typedef struct {
  int64_t width, height;
  Image *image;
} Decoding;

bool png_file_decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error);
bool png_file_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);
bool webp_file_decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error);
bool webp_file_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);
bool jpeg_file_decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error);
bool jpeg_file_encode(const Image *image, Encoding encoding, Bytes *out, Error *error);

#endif
