// PNG: the descriptor and the encoder.
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "codec/png_read.h"
#include "core/palette.h"

static void on_write_error(png_structp png, png_const_charp message) {
  error_set(png_get_error_ptr(png), ERROR_FAULT, "the PNG encoder failed: %s", message);
  png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
  (void)png;
  (void)message;
}

static void write_bytes(png_structp png, png_bytep data, size_t count) {
  if (!bytes_append(png_get_io_ptr(png), data, count, png_get_error_ptr(png))) png_longjmp(png, 1);
}

static void flush_nothing(png_structp png) {
  (void)png;
}

// Colours that are not solid come first, which keeps the tRNS chunk short.
static bool find_palette(const Image *image, Palette *palette) {
  Palette found = {0};
  if (!palette_add_pixels(&found, image, image_rect(image))) return false;
  for (int solid = 0; solid < 2; solid++)
    for (int i = 0; i < found.count; i++)
      if ((pixel_alpha(found.colors[i]) == 255) == solid) palette_add(palette, found.colors[i]);
  return true;
}

static void write_indexed(png_structp png, png_infop info, const Image *image, Palette *palette,
                          uint8_t *row) {
  png_color colors[PALETTE_COLORS];
  png_byte alphas[PALETTE_COLORS];
  int translucent = 0;
  for (int i = 0; i < palette->count; i++) {
    Pixel color = palette->colors[i];
    colors[i] = (png_color){(png_byte)color, (png_byte)(color >> 8), (png_byte)(color >> 16)};
    if (pixel_alpha(color) < 255) alphas[translucent++] = (png_byte)pixel_alpha(color);
  }
  int depth = 1;
  while (1 << depth < palette->count) depth *= 2;
  png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, depth,
               PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_set_PLTE(png, info, colors, palette->count);
  if (translucent) png_set_tRNS(png, info, alphas, translucent, NULL);
  png_write_info(png, info);
  png_set_packing(png);
  for (int y = 0; y < image->height; y++) {
    const Pixel *pixels = image_row(image, y);
    for (int x = 0; x < image->width; x++)
      row[x] = x && pixels[x] == pixels[x - 1] ? row[x - 1] : (uint8_t)palette_add(palette, pixels[x]);
    png_write_row(png, row);
  }
}

static void write_direct(png_structp png, png_infop info, const Image *image, int effort) {
  size_t solid = 0;
  while (solid < image_area(image) && pixel_alpha(image->pixels[solid]) == 255) solid++;
  bool opaque = solid == image_area(image);
  png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
               opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (effort == 0) png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_write_info(png, info);
  if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image->height; y++) png_write_row(png, (png_const_bytep)image_row(image, y));
}

static bool write_png(png_structp png, png_infop info, const Image *image, int effort, uint8_t *row) {
  static const int levels[EFFORT_MOST + 1] = {1, 3, 5, 6, 7, 8, 9, 9, 9, 9};
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_compression_level(png, levels[effort]);
  png_set_compression_buffer_size(png, 1 << 18);
  Palette palette = {0};
  if (find_palette(image, &palette))
    write_indexed(png, info, image, &palette, row);
  else
    write_direct(png, info, image, effort);
  png_write_end(png, NULL);
  return true;
}

static bool encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  if (encoding.quality >= 0) return fail(error, "PNG is always lossless; leave `quality` out, or use WebP");
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_write_error, on_warning);
  png_infop info = png_create_info_struct(png);
  uint8_t *row = malloc((size_t)image->width);
  if (info) png_set_write_fn(png, out, write_bytes, flush_nothing);
  bool done = info && row ? write_png(png, info, image, encoding.effort, row)
                          : fail(error, "out of memory for the PNG encoder");
  free(row);
  png_destroy_write_struct(&png, &info);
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
