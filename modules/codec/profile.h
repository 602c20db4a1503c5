// ICC profiles, converted to sRGB by littleCMS. Conversions are cached, so a call for each of many pictures
// with one profile is cheap. Any thread may call.
#ifndef CODEC_PROFILE_H
#define CODEC_PROFILE_H

#include "core/image.h"
#include "core/memory.h"

// Converts the image in place, and keeps its alpha. As in a browser, nothing is done if the profile is empty,
// is sRGB, is damaged or does not fit the picture.
bool profile_convert(const uint8_t *profile, size_t size, Image *image, Error *error);

// What a conversion reads: four samples a pixel. Grey is the first of the four, and inks are 255 where there
// is no ink.
typedef enum { SAMPLES_RGBA8, SAMPLES_RGBA16, SAMPLES_GREY8, SAMPLES_GREY16, SAMPLES_INKS8 } Samples;

typedef struct Conversion Conversion;

// Sets `conversion` to NULL where profile_convert would do nothing. An RGB profile fits grey samples too.
bool conversion_open(Conversion **conversion, const uint8_t *profile, size_t size, Samples samples,
                     Error *error);

// Writes red, green and blue, and leaves each pixel's alpha. 8-bit samples may be the image's own pixels.
void conversion_run(const Conversion *conversion, const void *samples, Image *image);

// Takes NULL too.
void conversion_close(Conversion *conversion);

typedef struct {
  double white[2], red[2], green[2], blue[2]; // as CIE x and y
  double gamma;                               // the exponent that gives light, or 0 for sRGB's curve
} Primaries;

// Fills an empty `profile`, for a file that gives numbers in place of one. Impossible numbers leave it empty.
bool profile_from_primaries(const Primaries *primaries, Bytes *profile, Error *error);

#endif
