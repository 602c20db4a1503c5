#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include "codec/exif.h"
#include "codec/format.h"
#include "codec/seams.h"

static bool refuse(VP8StatusCode status, Error *error) {
  if (status == VP8_STATUS_OUT_OF_MEMORY) return fail(error, "out of memory for the WebP decoder");
  return fail(error, "damaged WebP (%s); export it again",
              status == VP8_STATUS_NOT_ENOUGH_DATA ? "the file ends too early" : "its data is not valid");
}

// Only the extended form of the file has any, and its first chunk says which. EXIF comes after the pixels.
static bool read_metadata(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  enum { KIND_AT = 12, FLAGS_AT = 20 };
  int wanted = EXIF_FLAG | (decoding->to_srgb ? ICCP_FLAG : 0);
  if (size <= FLAGS_AT || memcmp(data + KIND_AT, "VP8X", 4) != 0 || !(data[FLAGS_AT] & wanted)) return true;
  uint32_t length = 0;
  memcpy(&length, data + 4, sizeof length);
  if (length > size - 8) return refuse(VP8_STATUS_NOT_ENOUGH_DATA, error);
  WebPDemuxer *file = WebPDemux(&(WebPData){data, size}); // if it is NULL, no chunk is found
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(file, "EXIF", 1, &found))
    decoding->turn = exif_turn(found.chunk.bytes, found.chunk.size);
  bool done = !decoding->to_srgb || !WebPDemuxGetChunk(file, "ICCP", 1, &found) ||
              bytes_append(&decoding->profile, found.chunk.bytes, found.chunk.size, error);
  WebPDemuxDelete(file);
  return done;
}

static bool decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  WebPDecoderConfig config;
  if (!WebPInitDecoderConfig(&config))
    return fail(error, "libwebp is not the version of this build; rebuild");
  VP8StatusCode status = WebPGetFeatures(data, size, &config.input);
  if (status != VP8_STATUS_OK) return refuse(status, error);
  decoding->animated = config.input.has_animation;
  if (decoding->animated) return fail(error, "this WebP is animated; read it with atlas.video");
  if (!read_metadata(data, size, decoding, error)) return false;
  decoding->width = config.input.width;
  decoding->height = config.input.height;
  Image *image = decoding->image;
  if (!image) return true;
  if (!image_new_raw(image, decoding->width, decoding->height, error)) return false;
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = (WebPRGBABuffer){(uint8_t *)image->pixels, image->width * (int)sizeof(Pixel),
                                          image_area(image) * sizeof(Pixel)};
  status = WebPDecode(data, size, &config);
  WebPFreeDecBuffer(&config.output);
  return status == VP8_STATUS_OK || refuse(status, error);
}

static int write_bytes(const uint8_t *data, size_t size, const WebPPicture *picture) {
  return bytes_append(picture->custom_ptr, data, size, picture->user_data);
}

static bool has_color_under_clear(const Image *image) {
  for (size_t i = 0; i < image_area(image); i++)
    if (image->pixels[i] && !pixel_alpha(image->pixels[i])) return true;
  return false;
}

static void configure(WebPConfig *config, const Image *image, Encoding encoding) {
  if (encoding.quality < 0) {
    WebPConfigLosslessPreset(config, encoding.effort);
    if (encoding.effort ==
        EFFORT_DEFAULT) { // a quarter quicker than libwebp's own level 3, for 2% more bytes
      config->method = 2;
      config->quality = 40;
    }
    config->exact = 1;
    return;
  }
  static const int methods[EFFORT_MOST + 1] = {0, 2, 3, 4, 4, 5, 5, 6, 6, 6};
  config->quality = (float)encoding.quality;
  config->method = methods[encoding.effort];
  config->alpha_quality = 100;                  // anything less changes alpha
  config->exact = has_color_under_clear(image); // which `bleed` put there to be kept
}

static bool mend_seams(WebPPicture *picture, const Image *image, Encoding encoding, Error *error) {
  if (encoding.quality < 0 || !encoding.in_piece) return true;
  if (!WebPPictureARGBToYUVA(picture, WEBP_YUV420)) return false;
  Planes planes = {picture->u, picture->v, picture->uv_stride};
  return seams_refit(planes, image, encoding.in_piece, error);
}

static bool encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION)
    return fail(error, "%dx%d is over WebP's limit of %d pixels a side; lower pack's max_size, or use PNG",
                image->width, image->height, WEBP_MAX_DIMENSION);
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
    return fail(error, "libwebp is not the version of this build; rebuild");
  configure(&config, image, encoding);
  picture.use_argb = 1; // or the import goes through YUV, and lossless is lossy
  picture.width = image->width;
  picture.height = image->height;
  picture.writer = write_bytes;
  picture.custom_ptr = out;
  picture.user_data = error;
  bool done =
      WebPPictureImportRGBA(&picture, (const uint8_t *)image->pixels, image->width * (int)sizeof(Pixel)) &&
      mend_seams(&picture, image, encoding, error) && WebPEncode(&config, &picture);
  WebPEncodingError cause = picture.error_code;
  WebPPictureFree(&picture);
  return done || fail(error, "the WebP encoder %s on a %dx%d page; lower pack's max_size",
                      cause <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY ? "ran out of memory" : "overflowed",
                      image->width, image->height);
}

static bool sniff(const uint8_t *data, size_t size) {
  return size >= 12 && memcmp(data, "RIFF", 4) == 0 && memcmp(data + 8, "WEBP", 4) == 0;
}

const Format format_webp = {
    .name = "webp",
    .title = "WebP",
    .endings = {"webp"},
    .mime = "image/webp",
    .block = 1,
    .exact_alpha = true,
    .lossless = true,
    .lossy = true,
    .palette = true,
    .mends_seams = true,
    .sniff = sniff,
    .decode = decode,
    .encode = encode,
};
