#include "video/webp.h"

#include <string.h>
#include <webp/demux.h>

#include "os/files.h"

static bool refuse(Error *error) {
  return fail(error, "the video is damaged (its WebP data is not valid); export or copy it again");
}

bool webp_open(Webp *webp, const char *path, Error *error) {
  if (!file_read(path, SIZE_MAX, &webp->file, error)) return false;
  WebPData data = {webp->file.data, webp->file.size};
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) return refuse(error);
  if (!image_size_ok(features.width, features.height, error)) return false;
  size_t canvases = 2 * (size_t)features.width * (size_t)features.height * sizeof(Pixel);
  if (!memory_reserve(canvases, error)) return false;
  webp->reserved = canvases;
  webp->decoder = WebPAnimDecoderNew(&data, NULL); // straight RGBA is the default
  WebPAnimInfo info;
  if (!webp->decoder || !WebPAnimDecoderGetInfo(webp->decoder, &info)) return refuse(error);
  webp->width = (int)info.canvas_width;
  webp->height = (int)info.canvas_height;
  return true;
}

bool webp_take(Webp *webp, Image *image, Error *error) {
  uint8_t *canvas = NULL;
  int end_time = 0;
  if (!WebPAnimDecoderGetNext(webp->decoder, &canvas, &end_time)) return refuse(error);
  if (!image_new_raw(image, webp->width, webp->height, error)) return false;
  memcpy(image->pixels, canvas, image_area(image) * sizeof(Pixel));
  return true;
}

void webp_close(Webp *webp) {
  WebPAnimDecoderDelete(webp->decoder);
  bytes_free(&webp->file);
  memory_release(webp->reserved);
  *webp = (Webp){0};
}
