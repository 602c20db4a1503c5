#include "video/gif.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"

// Some old encoders wrote this for DISPOSE_PREVIOUS, and browsers take it so.
enum { DISPOSE_PREVIOUS_TOO = 4 };

static bool damaged(const char *what, Error *error) {
  return fail(error, "the video is damaged (%s); export or copy it again", what);
}

static bool refuse(const Gif *gif, int cause, Error *error) {
  if (gif->ran_out)
    return fail(error, "the video is truncated: it ends after %zu bytes; export or copy it again",
                gif->file.size);
  if (cause == D_GIF_ERR_NOT_ENOUGH_MEM) return fail(error, "out of memory for a GIF; free some");
  return damaged("its GIF data is not valid", error);
}

static bool succeeded(const Gif *gif, int status, Error *error) {
  return status == GIF_OK || refuse(gif, gif->reader->Error, error);
}

static int supply(GifFileType *reader, GifByteType *out, int wanted) {
  Gif *gif = reader->UserData;
  if ((size_t)wanted > gif->file.size - gif->position) {
    gif->ran_out = true;
    return 0;
  }
  memcpy(out, gif->file.data + gif->position, (size_t)wanted);
  gif->position += (size_t)wanted;
  return wanted;
}

static bool rewind_reader(Gif *gif, Error *error) {
  DGifCloseFile(gif->reader, NULL);
  gif->position = 0;
  int cause = 0;
  gif->reader = DGifOpen(gif, supply, &cause);
  return gif->reader || refuse(gif, cause, error);
}

// A block's first byte is its length.
static bool is_named(const GifByteType *block, const char *name) {
  return block[0] == strlen(name) && memcmp(block + 1, name, block[0]) == 0;
}

static bool read_extension(Gif *gif, GraphicsControlBlock *control, Error *error) {
  int code = 0;
  GifByteType *block = NULL;
  if (!succeeded(gif, DGifGetExtension(gif->reader, &code, &block), error)) return false;
  if (block && code == GRAPHICS_EXT_FUNC_CODE && block[0] >= 4) DGifExtensionToGCB(4, block + 1, control);
  bool application = block && code == APPLICATION_EXT_FUNC_CODE;
  bool is_profile = application && is_named(block, "ICCRGBG1012") && !gif->profile.size;
  // Its count is of the plays after the first, or 0 for ever, so any count is a repeat.
  if (application && (is_named(block, "NETSCAPE2.0") || is_named(block, "ANIMEXTS1.0"))) gif->repeats = true;
  while (block) {
    if (!succeeded(gif, DGifGetExtensionNext(gif->reader, &block), error)) return false;
    if (block && is_profile && !bytes_append(&gif->profile, block + 1, block[0], error)) return false;
  }
  return true;
}

// Reads up to the next frame's pixels, or to the end.
static bool find_frame(Gif *gif, GraphicsControlBlock *control, bool *found, Error *error) {
  *control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
  for (;;) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    if (!succeeded(gif, DGifGetRecordType(gif->reader, &record), error)) return false;
    *found = record == IMAGE_DESC_RECORD_TYPE;
    if (record != EXTENSION_RECORD_TYPE)
      return !*found || succeeded(gif, DGifGetImageHeader(gif->reader), error);
    if (!read_extension(gif, control, error)) return false;
  }
}

static bool skip_pixels(Gif *gif, Error *error) {
  GifByteType *block = NULL;
  do
    if (!succeeded(gif, DGifGetCodeNext(gif->reader, &block), error)) return false;
  while (block);
  return true;
}

static Rect frame_rect(const Gif *gif) {
  const GifImageDesc *frame = &gif->reader->Image;
  return (Rect){frame->Left, frame->Top, frame->Width, frame->Height};
}

// Programs append all sorts to a GIF. But if the rest ends as a GIF does, and is not a second one, then
// damage has made a frame's first byte into the mark of the end.
static bool hides_frames(const Gif *gif) {
  const uint8_t *rest = gif->file.data + gif->position;
  size_t size = gif->file.size - gif->position;
  return size > 4 && memcmp(rest + size - 2, "\0;", 2) == 0 && memcmp(rest, "GIF8", 4) != 0;
}

bool gif_open(Gif *gif, const char *path, Error *error) {
  if (!file_read(path, SIZE_MAX, &gif->file, error) || !rewind_reader(gif, error)) return false;
  for (;;) {
    GraphicsControlBlock control;
    bool found = false;
    if (!find_frame(gif, &control, &found, error)) return false;
    if (!found) break;
    if (gif->count == 0) { // the first frame widens a screen that is too small; later ones are cut to it
      Rect first = frame_rect(gif);
      gif->width = max_int(gif->reader->SWidth, first.x + first.width);
      gif->height = max_int(gif->reader->SHeight, first.y + first.height);
    }
    if (!memory_grow(&gif->delays, &gif->capacity, gif->count + 1, sizeof *gif->delays, error)) return false;
    gif->delays[gif->count++] = control.DelayTime;
    if (!skip_pixels(gif, error)) return false;
  }
  return hides_frames(gif) ? damaged("some of its frames cannot be reached", error)
                           : rewind_reader(gif, error);
}

// An interlaced frame stores every eighth row first, and then those between.
static int row_stored_at(int index, int height) {
  static const struct { int first, step; } passes[] = {{0, 8}, {4, 8}, {2, 4}};
  for (int i = 0; i < 3; i++) {
    int rows = (height - passes[i].first + passes[i].step - 1) / passes[i].step;
    if (index < rows) return passes[i].first + index * passes[i].step;
    index -= rows;
  }
  return 1 + 2 * index;
}

static bool paint_frame(Gif *gif, int clear_index, Image *image, Error *error) {
  GifFileType *reader = gif->reader;
  Rect frame = frame_rect(gif), shown = rect_intersection(frame, image_rect(image));
  if (rect_empty(shown)) return skip_pixels(gif, error);
  const ColorMapObject *map = reader->Image.ColorMap ? reader->Image.ColorMap : reader->SColorMap;
  if (!map) return damaged("a frame has no colours", error);
  Pixel colors[256] = {0};
  for (int i = 0; i < map->ColorCount; i++)
    if (i != clear_index)
      colors[i] = pixel_of(map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255);
  GifPixelType *line = memory_array((size_t)frame.width, 1, error);
  bool done = line != NULL;
  for (int index = 0; done && index < frame.height; index++) {
    done = succeeded(gif, DGifGetLine(reader, line, frame.width), error);
    int y = reader->Image.Interlace ? row_stored_at(index, frame.height) : index;
    if (!done || y >= shown.height) continue;
    Pixel *row = image_row(image, frame.y + y) + frame.x;
    for (int x = 0; x < shown.width; x++)
      if (colors[line[x]]) row[x] = colors[line[x]];
  }
  free(line);
  return done;
}

// Leaves the canvas as the next frame is to find it.
static bool dispose(Gif *gif, int mode, const Image *shown, Error *error) {
  if (mode == DISPOSE_PREVIOUS || mode == DISPOSE_PREVIOUS_TOO) return true;
  Image kept = image_share(shown);
  image_replace(&gif->canvas, &kept);
  if (mode != DISPOSE_BACKGROUND) return true;
  if (!image_own(&gif->canvas, error)) return false;
  Rect area = rect_intersection(frame_rect(gif), image_rect(shown));
  for (int y = area.y; y < area.y + area.height; y++)
    memset(image_row(&gif->canvas, y) + area.x, 0, (size_t)area.width * sizeof(Pixel));
  return true;
}

bool gif_take(Gif *gif, Image *image, Error *error) {
  GraphicsControlBlock control;
  bool found = false;
  if (!find_frame(gif, &control, &found, error)) return false;
  if (!found) return damaged("it has no more frames", error);
  if (!gif->canvas.pixels && !image_new(&gif->canvas, gif->width, gif->height, error)) return false;
  *image = image_share(&gif->canvas);
  return image_own(image, error) && paint_frame(gif, control.TransparentColor, image, error) &&
         dispose(gif, control.DisposalMode, image, error);
}

void gif_close(Gif *gif) {
  DGifCloseFile(gif->reader, NULL);
  image_free(&gif->canvas);
  bytes_free(&gif->file);
  bytes_free(&gif->profile);
  free(gif->delays);
  *gif = (Gif){0};
}
