#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

// After jpeglib.h, whose settings the messages' numbers depend on.
#include <jerror.h>

#include "codec/exif.h"
#include "codec/format.h"
#include "codec/profile.h"

enum { DEFAULT_QUALITY = 85, FULL_CHROMA_QUALITY = 90 };

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf escape;
  Error *error;
} Guard;

static void on_error(j_common_ptr jpeg) {
  Guard *guard = (Guard *)jpeg->err;
  char message[JMSG_LENGTH_MAX];
  guard->manager.format_message(jpeg, message);
  error_set(guard->error, ERROR_FAULT,
            jpeg->is_decompressor ? "damaged JPEG (%s); export it again" : "the JPEG encoder failed: %s",
            message);
  longjmp(guard->escape, 1);
}

// libjpeg only warns about a cut or corrupt file, and fills the rest with grey. After these it loses nothing.
static void on_message(j_common_ptr jpeg, int level) {
  static const int harmless[] = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR,        JWRN_ADOBE_XFORM,
                                 JWRN_NOT_SEQUENTIAL,  JWRN_BOGUS_PROGRESSION, JWRN_BOGUS_ICC};
  for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
    if (jpeg->err->msg_code == harmless[i]) return;
  if (level < 0) on_error(jpeg);
}

static struct jpeg_error_mgr *guard_with(Guard *guard, Error *error) {
  jpeg_std_error(&guard->manager);
  guard->manager.error_exit = on_error;
  guard->manager.emit_message = on_message;
  guard->error = error;
  return &guard->manager;
}

static Pixel light_of_inks(Pixel inks) {
  int rgb[3];
  for (int c = 0; c < 3; c++) rgb[c] = (pixel_channel(inks, c) * pixel_channel(inks, 3) + 127) / 255;
  return pixel_of(rgb[0], rgb[1], rgb[2], 255);
}

// Adobe's writers, which make nearly all CMYK files, store the inks inverted.
static bool inks_to_rgb(Decoding *decoding, bool inverted, Error *error) {
  Image *image = decoding->image;
  Conversion *conversion = NULL;
  if (!conversion_open(&conversion, decoding->profile.data, decoding->profile.size, SAMPLES_INKS8, error))
    return false;
  for (size_t i = 0; !inverted && i < image_area(image); i++) image->pixels[i] = ~image->pixels[i];
  if (conversion) conversion_run(conversion, image->pixels, image);
  for (size_t i = 0; i < image_area(image); i++)
    image->pixels[i] =
        conversion ? image->pixels[i] | pixel_of(0, 0, 0, 255) : light_of_inks(image->pixels[i]);
  conversion_close(conversion);
  decoding->converted = true;
  return true;
}

static void take_profile(j_decompress_ptr jpeg, Bytes *profile) {
  JOCTET *data = NULL;
  unsigned size = 0;
  if (jpeg_read_icc_profile(jpeg, &data, &size)) *profile = (Bytes){data, size, size};
}

static bool read_jpeg(j_decompress_ptr jpeg, const uint8_t *data, size_t size, Decoding *decoding) {
  Guard *guard = (Guard *)jpeg->err;
  if (setjmp(guard->escape)) return false;
  jpeg_create_decompress(jpeg);
  jpeg_mem_src(jpeg, data, size);
  jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
  if (decoding->to_srgb) jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xffff);
  jpeg_read_header(jpeg, TRUE);
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !decoding->turn; marker = marker->next)
    if (marker->marker == JPEG_APP0 + 1) decoding->turn = exif_turn(marker->data, marker->data_length);
  decoding->width = jpeg->image_width;
  decoding->height = jpeg->image_height;
  if (!decoding->image) return true;
  take_profile(jpeg, &decoding->profile);
  if (!image_new_raw(decoding->image, jpeg->image_width, jpeg->image_height, guard->error)) return false;
  bool inks = jpeg->out_color_space == JCS_CMYK;
  if (!inks) jpeg->out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(jpeg);
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = (JSAMPROW)image_row(decoding->image, (int)jpeg->output_scanline);
    jpeg_read_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_decompress(jpeg);
  return !inks || inks_to_rgb(decoding, jpeg->saw_Adobe_marker, guard->error);
}

static bool decode(const uint8_t *data, size_t size, Decoding *decoding, Error *error) {
  Guard guard;
  struct jpeg_decompress_struct jpeg = {.err = guard_with(&guard, error)};
  bool done = read_jpeg(&jpeg, data, size, decoding);
  jpeg_destroy_decompress(&jpeg);
  return done;
}

typedef struct {
  struct jpeg_destination_mgr manager;
  Bytes *out;
  JOCTET buffer[1 << 14];
} Sink;

static void start_buffer(j_compress_ptr jpeg) {
  Sink *sink = (Sink *)jpeg->dest;
  sink->manager.next_output_byte = sink->buffer;
  sink->manager.free_in_buffer = sizeof sink->buffer;
}

static void end_buffer(j_compress_ptr jpeg) {
  Sink *sink = (Sink *)jpeg->dest;
  Guard *guard = (Guard *)jpeg->err;
  if (!bytes_append(sink->out, sink->buffer, sizeof sink->buffer - sink->manager.free_in_buffer,
                    guard->error))
    longjmp(guard->escape, 1);
}

static boolean next_buffer(j_compress_ptr jpeg) {
  jpeg->dest->free_in_buffer = 0;
  end_buffer(jpeg);
  start_buffer(jpeg);
  return TRUE;
}

static bool write_jpeg(j_compress_ptr jpeg, Sink *sink, const Image *image, const Encoding *encoding) {
  if (setjmp(((Guard *)jpeg->err)->escape)) return false;
  jpeg_create_compress(jpeg);
  jpeg->dest = &sink->manager;
  jpeg->image_width = (JDIMENSION)image->width;
  jpeg->image_height = (JDIMENSION)image->height;
  jpeg->input_components = 4;
  jpeg->in_color_space = JCS_EXT_RGBA;
  jpeg_set_defaults(jpeg);
  jpeg_set_quality(jpeg, encoding->quality < 0 ? DEFAULT_QUALITY : encoding->quality, TRUE);
  if (encoding->quality >= FULL_CHROMA_QUALITY)
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
  jpeg->optimize_coding = TRUE;
  jpeg_start_compress(jpeg, TRUE);
  for (int y = 0; y < image->height; y++) {
    JSAMPROW row = (JSAMPROW)image_row(image, y);
    jpeg_write_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_compress(jpeg);
  return true;
}

static bool encode(const Image *image, Encoding encoding, Bytes *out, Error *error) {
  for (size_t i = 0; i < image_area(image); i++)
    if (pixel_alpha(image->pixels[i]) != 255)
      return fail(error, "JPEG has no alpha, and the pixel at (%zu, %zu) is not solid; use PNG or WebP",
                  i % (size_t)image->width, i / (size_t)image->width);
  Guard guard;
  Sink sink = {.manager = {NULL, 0, start_buffer, next_buffer, end_buffer}, .out = out};
  struct jpeg_compress_struct jpeg = {.err = guard_with(&guard, error)};
  bool done = write_jpeg(&jpeg, &sink, image, &encoding);
  jpeg_destroy_compress(&jpeg);
  return done;
}

static bool sniff(const uint8_t *data, size_t size) {
  return size >= 3 && memcmp(data, "\xff\xd8\xff", 3) == 0;
}

const Format format_jpeg = {
    .name = "jpeg",
    .title = "JPEG",
    .endings = {"jpg", "jpeg"},
    .mime = "image/jpeg",
    .block = 1,
    .opaque = true,
    .lossy = true,
    .sniff = sniff,
    .decode = decode,
    .encode = encode,
};
