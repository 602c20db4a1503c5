// Animated WebP, which libwebp decodes and most versions of FFmpeg do not.
#ifndef VIDEO_WEBP_H
#define VIDEO_WEBP_H

#include "core/image.h"
#include "core/memory.h"

// A zeroed Webp is closed.
typedef struct {
  Bytes file;
  struct WebPAnimDecoder *decoder;
  int width, height;
  size_t reserved; // for the decoder's two canvases
} Webp;

// It must be closed after a failure too.
bool webp_open(Webp *webp, const char *path, Error *error);

// Fills an empty image with the next frame, laid over those before it. To ask for one past the last is an
// error.
bool webp_take(Webp *webp, Image *image, Error *error);

void webp_close(Webp *webp);

#endif
