// The last step from a video's frames to ordinary images: straight alpha, and sRGB.
#ifndef VIDEO_FINISH_H
#define VIDEO_FINISH_H

#include "core/image.h"

typedef struct {
  bool premultiplied;
  const uint8_t *profile; // ICC; may be empty
  size_t profile_size;
} Finish;

// Changes the images in place, on all cores. The caller owns their pixels.
bool images_finish(Image *const *images, int count, const Finish *finish, Error *error);

#endif
