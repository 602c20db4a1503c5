// Animated WebP, which libwebp decodes and most versions of FFmpeg do not.
#ifndef VIDEO_ANIMATION_H
#define VIDEO_ANIMATION_H

#include "core/memory.h"
#include "video/picture.h"

// A zeroed Animation is closed.
typedef struct {
  Bytes file;
  struct WebPAnimDecoder *decoder;
  Layout layout;
  size_t reserved; // for the decoder's two canvases
} Animation;

// It must be closed after a failure too.
bool animation_open(Animation *animation, const char *path, Error *error);

// The next frame, laid over those before it. To ask for one past the last is an error.
bool animation_take(Animation *animation, Picture *picture, Error *error);

void animation_close(Animation *animation);

#endif
