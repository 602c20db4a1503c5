#include "video/animation.h"

#include <string.h>
#include <webp/demux.h>

#include "os/files.h"

static bool refuse(Error *error) {
  return fail(error, "the video is damaged (its WebP data is not valid); export or copy it again");
}

bool animation_open(Animation *animation, const char *path, Error *error) {
  if (!file_read(path, SIZE_MAX, &animation->file, error)) return false;
  WebPData data = {animation->file.data, animation->file.size};
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) return refuse(error);
  if (!image_size_ok(features.width, features.height, error)) return false;
  size_t canvases = 2 * (size_t)features.width * (size_t)features.height * sizeof(Pixel);
  if (!memory_reserve(canvases, error)) return false;
  animation->reserved = canvases;
  animation->decoder = WebPAnimDecoderNew(&data, NULL); // straight RGBA is the default
  WebPAnimInfo info;
  if (!animation->decoder || !WebPAnimDecoderGetInfo(animation->decoder, &info)) return refuse(error);
  animation->layout = (Layout){(int)info.canvas_width, (int)info.canvas_height, MODEL_RGBA, 8};
  return true;
}

bool animation_take(Animation *animation, Picture *picture, Error *error) {
  if (!picture_prepare(picture, &animation->layout, error)) return false;
  uint8_t *canvas = NULL;
  int end_time = 0;
  if (!WebPAnimDecoderGetNext(animation->decoder, &canvas, &end_time)) return refuse(error);
  memcpy(picture->data, canvas, layout_bytes(&picture->layout));
  return true;
}

void animation_close(Animation *animation) {
  WebPAnimDecoderDelete(animation->decoder);
  bytes_free(&animation->file);
  memory_release(animation->reserved);
  *animation = (Animation){0};
}
