// PNG: the descriptor and the encoder.
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "codec/deflate.h"
#include "codec/png_filter.h"
#include "codec/png_read.h"
#include "core/palette.h"

// Rows are compressed in bands of about this many bytes. Each band costs what it cannot copy from the one
// before.
enum { BAND_BYTES = 1 << 20 };
// PNG's colour types.
enum { TYPE_RGB = 2, TYPE_INDEXED = 3, TYPE_RGBA = 6 };

typedef struct {
  const Image *image;
  Palette palette;
  int type, depth, band_rows;
  size_t row_size;
  bool quick;
} Picture;

// Colours that are not solid come first, which keeps the tRNS chunk short.
static bool find_palette(const Image *image, Palette *palette) {
  Palette found = {0};
  if (!palette_add_pixels(&found, image, image_rect(image))) return false;
  for (int solid = 0; solid < 2; solid++)
    for (int i = 0; i < found.count; i++)
      if ((pixel_alpha(found.colors[i]) == 255) == solid) palette_add(palette, found.colors[i]);
  return true;
}

static void choose_layout(Picture *picture) {
  const Image *image = picture->image;
  bool indexed = find_palette(image, &picture->palette);
  size_t solid = 0;
  while (!indexed && solid < image_area(image) && pixel_alpha(image->pixels[solid]) == 255) solid++;
  picture->type = indexed ? TYPE_INDEXED : solid == image_area(image) ? TYPE_RGB : TYPE_RGBA;
  picture->depth = indexed ? 1 : 8;
  while (indexed && 1 << picture->depth < picture->palette.count) picture->depth *= 2;
  int bits = indexed ? picture->depth : picture->type == TYPE_RGB ? 24 : 32;
  picture->row_size = ((size_t)image->width * (size_t)bits + 7) / 8;
  int bands = (int)(picture->row_size * (size_t)image->height / BAND_BYTES) + 1;
  picture->band_rows = (image->height + bands - 1) / bands;
}

static void index_rows(const Picture *picture, int top, int bottom, uint8_t *out) {
  Palette palette = picture->palette;
  memset(out, 0, (size_t)(bottom - top) * (picture->row_size + 1));
  for (int y = top; y < bottom; y++, out += picture->row_size + 1) {
    const Pixel *pixels = image_row(picture->image, y);
    for (int x = 0, index = 0, bit = 0; x < picture->image->width; x++, bit += picture->depth) {
      if (x == 0 || pixels[x] != pixels[x - 1]) index = palette_add(&palette, pixels[x]);
      out[1 + bit / 8] |= (uint8_t)(index << (8 - picture->depth - bit % 8));
    }
  }
}

static bool filter_rows(const Picture *picture, int top, int bottom, uint8_t *out, Error *error) {
  size_t size = picture->row_size, stride = size + FILTER_MARGIN;
  uint8_t *memory = memory_array(2, stride, error);
  if (!memory) return false;
  for (int y = max_int(top - 1, 0); y < bottom; y++) {
    uint8_t *row = memory + FILTER_MARGIN + (y % 2 ? stride : 0);
    const Pixel *pixels = image_row(picture->image, y);
    if (picture->type == TYPE_RGBA) memcpy(row, pixels, size);
    for (size_t x = 0; picture->type == TYPE_RGB && 3 * x < size; x++) memcpy(row + 3 * x, pixels + x, 3);
    FilterRow from = {row, y % 2 ? row - stride : row + stride, size, picture->type == TYPE_RGB ? 3 : 4};
    if (y >= top) png_filter_row(from, picture->quick, out + (size_t)(y - top) * (size + 1));
  }
  free(memory);
  return true;
}

static bool make_band(const void *context, int band, Bytes *plain, Error *error) {
  const Picture *picture = context;
  int top = band * picture->band_rows, bottom = min_int(top + picture->band_rows, picture->image->height);
  size_t size = (size_t)(bottom - top) * (picture->row_size + 1);
  if (!memory_grow(&plain->data, &plain->capacity, size, 1, error)) return false;
  plain->size = size;
  if (picture->type != TYPE_INDEXED) return filter_rows(picture, top, bottom, plain->data, error);
  index_rows(picture, top, bottom, plain->data);
  return true;
}

static bool add_chunk(Bytes *out, const char *name, const void *data, size_t size, Error *error) {
  uint32_t length = __builtin_bswap32((uint32_t)size);
  if (!bytes_append(out, &length, 4, error) || !bytes_append(out, name, 4, error) ||
      !bytes_append(out, data, size, error))
    return false;
  uint32_t checksum = __builtin_bswap32(libdeflate_crc32(0, out->data + out->size - size - 4, size + 4));
  return bytes_append(out, &checksum, 4, error);
}

static bool add_header(const Picture *picture, Bytes *out, Error *error) {
  uint32_t header[4] = {__builtin_bswap32((uint32_t)picture->image->width),
                        __builtin_bswap32((uint32_t)picture->image->height),
                        (uint32_t)(picture->depth | picture->type << 8)};
  uint8_t colors[3 * PALETTE_COLORS], alphas[PALETTE_COLORS];
  size_t count = picture->type == TYPE_INDEXED ? (size_t)picture->palette.count : 0, translucent = 0;
  for (size_t i = 0; i < count; i++) {
    Pixel color = picture->palette.colors[i];
    memcpy(colors + 3 * i, &color, 3);
    if (pixel_alpha(color) < 255) alphas[translucent++] = (uint8_t)pixel_alpha(color);
  }
  return bytes_append(out, "\x89PNG\r\n\x1a\n", 8, error) && add_chunk(out, "IHDR", header, 13, error) &&
         (!count || add_chunk(out, "PLTE", colors, 3 * count, error)) &&
         (!translucent || add_chunk(out, "tRNS", alphas, translucent, error));
}

static bool encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  static const int levels[EFFORT_MOST + 1] = {1, 3, 5, 7, 8, 9, 10, 10, 11, 12};
  if (encoding.quality >= 0) return fail(error, "PNG is always lossless; leave `quality` out, or use WebP");
  Picture picture = {.image = image, .quick = encoding.effort == 0};
  choose_layout(&picture);
  Bytes stream = {0};
  bool done = deflate_bands((image->height + picture.band_rows - 1) / picture.band_rows, make_band, &picture,
                            levels[encoding.effort], &stream, error) &&
              add_header(&picture, out, error) && add_chunk(out, "IDAT", stream.data, stream.size, error) &&
              add_chunk(out, "IEND", "", 0, error);
  bytes_free(&stream);
  return done;
}

static bool sniff(const uint8_t *data, size_t size) {
  bool apples = size >= 16 && memcmp(data + 12, "CgBI", 4) == 0; // no other reader takes it for a PNG
  return size >= 4 && memcmp(data, "\x89PNG", 4) == 0 && !apples;
}

const Format format_png = {
    .name = "png",
    .title = "PNG",
    .endings = {"png"},
    .mime = "image/png",
    .block = 1,
    .exact_alpha = true,
    .lossless = true,
    .palette = true,
    .heavy_sheets = true,
    .sniff = sniff,
    .decode = png_file_decode,
    .encode = encode,
};
