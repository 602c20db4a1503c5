// GIF, decoded by giflib and put together as browsers do: the canvas starts clear, a frame is disposed of to
// clear whatever the background colour is, and pixels are square whatever the aspect byte says.
#ifndef VIDEO_GIF_H
#define VIDEO_GIF_H

#include "core/image.h"
#include "core/memory.h"

// A zeroed Gif is closed. An open one must stay where it is.
typedef struct {
  int width, height;
  int *delays; // of each frame, in hundredths of a second
  size_t count, capacity;
  bool repeats;
  Bytes profile; // ICC

  Bytes file;
  size_t position;
  bool ran_out;
  struct GifFileType *reader;
  Image canvas;
} Gif;

// Goes through the whole file without decoding it. It must be closed after a failure too.
bool gif_open(Gif *gif, const char *path, Error *error);

// Fills an empty image with the next frame, laid over those before it. To ask for one past the last is an
// error.
bool gif_take(Gif *gif, Image *image, Error *error);

void gif_close(Gif *gif);

#endif
