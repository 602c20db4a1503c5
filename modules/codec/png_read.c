// PNG through libpng's classic interface: the simplified one applies gamma, and so changes values.
#include "codec/png_read.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "codec/exif.h"
#include "codec/png_chunks.h"
#include "codec/profile.h"

// libpng's errors jump past the functions below, so whatever they take is kept here.
typedef struct {
  const uint8_t *file;
  size_t size, at;
  Conversion *conversion; // of 16-bit samples
  uint16_t *samples;
  size_t reserved;
} Reader;

static void on_error(png_structp png, png_const_charp message) {
  error_set(png_get_error_ptr(png), ERROR_FAULT, "damaged PNG (%s); export it again", message);
  png_longjmp(png, 1);
}

// libpng says only "Invalid IHDR data", having named the field in a warning before.
static void on_warning(png_structp png, png_const_charp message) {
  if (strstr(message, "IHDR")) on_error(png, message);
}

static void read_bytes(png_structp png, png_bytep out, size_t count) {
  Reader *reader = png_get_io_ptr(png);
  if (count > reader->size - reader->at) png_error(png, "the file ends too early");
  memcpy(out, reader->file + reader->at, count);
  reader->at += count;
}

static void read_rows(png_structp png, png_infop info, void *rows, size_t stride) {
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; pass++)
    for (size_t y = 0; y < png_get_image_height(png, info); y++)
      png_read_row(png, (png_bytep)rows + y * stride, NULL);
  png_read_end(png, NULL);
}

// Each row is read as indices, and widened in place from its end.
static void read_indexed(png_structp png, png_infop info, Chunk alphas, Image *image) {
  png_colorp colors = NULL;
  int count = 0;
  png_get_PLTE(png, info, &colors, &count);
  Pixel table[PNG_MAX_PALETTE_LENGTH];
  for (int i = 0; i < PNG_MAX_PALETTE_LENGTH; i++) {
    png_color color = i < count ? colors[i] : (png_color){0};
    bool listed = alphas.data && i < count && (size_t)i < alphas.size;
    table[i] = pixel_of(color.red, color.green, color.blue, listed ? alphas.data[i] : 255);
  }
  png_set_packing(png);
  read_rows(png, info, image->pixels, (size_t)image->width * sizeof(Pixel));
  for (int y = 0; y < image->height; y++) {
    Pixel *row = image_row(image, y);
    for (int x = image->width - 1; x >= 0; x--) row[x] = table[((const uint8_t *)row)[x]];
  }
}

// Converted before they are rounded to 8 bits, or a linear profile would leave bands in the shadows.
static bool read_deep(png_structp png, png_infop info, Reader *reader, Image *image, Error *error) {
  size_t pixel_bytes = 4 * sizeof(uint16_t);
  if (!memory_reserve(image_area(image) * pixel_bytes, error)) return false;
  reader->reserved = image_area(image) * pixel_bytes;
  reader->samples = memory_array(image_area(image), pixel_bytes, error);
  if (!reader->samples) return false;
  png_set_swap(png);
  read_rows(png, info, reader->samples, (size_t)image->width * pixel_bytes);
  for (size_t i = 0; i < image_area(image); i++)
    image->pixels[i] = pixel_of(0, 0, 0, (reader->samples[4 * i + 3] + 128) / 257);
  conversion_run(reader->conversion, reader->samples, image);
  return true;
}

static bool read_pixels(png_structp png, png_infop info, Reader *reader, Decoding *decoding, Error *error) {
  Image *image = decoding->image;
  Chunk alphas = png_chunk_named(reader->file, reader->size, "tRNS");
  if (alphas.data && !alphas.sound) png_error(png, "tRNS: CRC error"); // the one such chunk that holds pixels
  int type = png_get_color_type(png, info);
  if (type == PNG_COLOR_TYPE_PALETTE) {
    read_indexed(png, info, alphas, image);
    return true;
  }
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  decoding->converted = png_get_bit_depth(png, info) == 16;
  if (decoding->converted &&
      !conversion_open(&reader->conversion, decoding->profile.data, decoding->profile.size,
                       type & PNG_COLOR_MASK_COLOR ? SAMPLES_RGBA16 : SAMPLES_GREY16, error))
    return false;
  if (reader->conversion) return read_deep(png, info, reader, image, error);
  png_set_scale_16(png);
  read_rows(png, info, image->pixels, (size_t)image->width * sizeof(Pixel));
  return true;
}

static bool read_png(png_structp png, png_infop info, Reader *reader, Decoding *decoding, Error *error) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_read_fn(png, reader, read_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours give the better message
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info(png, info);
  decoding->width = png_get_image_width(png, info);
  decoding->height = png_get_image_height(png, info);
  decoding->animated = png_chunk_named(reader->file, reader->size, "acTL").data != NULL;
  Chunk exif = png_chunk_named(reader->file, reader->size, "eXIf");
  decoding->turn = exif.sound ? exif_turn(exif.data, exif.size) : 0;
  if (!decoding->image) return true;
  if (decoding->to_srgb && !png_chunks_profile(reader->file, reader->size, &decoding->profile, error))
    return false;
  return image_new_raw(decoding->image, decoding->width, decoding->height, error) &&
         read_pixels(png, info, reader, decoding, error);
}

bool png_file_decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  Reader reader = {.file = data, .size = size};
  bool done =
      info ? read_png(png, info, &reader, decoding, error) : fail(error, "out of memory for the PNG decoder");
  png_destroy_read_struct(&png, &info, NULL);
  conversion_close(reader.conversion);
  free(reader.samples);
  memory_release(reader.reserved);
  return done;
}
