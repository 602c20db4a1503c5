#include "codec/aseprite/sprite.h"

#include <stdlib.h>
#include <string.h>

#include "codec/aseprite/cel.h"
#include "codec/aseprite/chunks.h"
#include "core/limits.h"
#include "os/files.h"

enum { HEADER_BYTES = 128, FILE_MARK = 0xa5e0, FRAME_MARK = 0xf1fa, FRAME_HEAD = 16, CHUNK_HEAD = 6 };
enum { HAS_OPACITY = 1, ISOLATES_GROUPS = 2 };
enum { USUAL_DURATION = 100 }; // milliseconds, as a new frame has in Aseprite

// Linked cels cost a few bytes each, so a small file could ask for hours of drawing.
static const int64_t MOST_WORK = (int64_t)1 << 35;

static bool check_start(const uint8_t *data, size_t size, Error *error) {
  if (!size) return fail(error, "the file is empty; save it again from Aseprite, or restore a copy");
  if (size >= 6 && ase_number_at(data + 4, 2) == FILE_MARK) return true;
  if (size >= 4 && memcmp(data, "ASEF", 4) == 0)
    return fail(error, "it is an Adobe swatch file, not an Aseprite file; check the path");
  if (size >= 19 && memcmp(data, "version https://git", 19) == 0)
    return fail(error, "it is only a Git LFS pointer; fetch the file with `git lfs pull`");
  return fail(error,
              "it does not start as an Aseprite file does; atlas.images reads PNG, WebP and JPEG pictures");
}

bool ase_read_file(const char *path, Bytes *bytes, Error *error) {
  FileStatus status;
  if (!file_status(path, true, &status, error) || !file_read(path, HEADER_BYTES, bytes, error) ||
      !check_start(bytes->data, bytes->size, error))
    return false;
  if (status.size > LIMIT_ASEPRITE_BYTES)
    return fail(error, "the file is over the limit of %d MiB; split it into several",
                LIMIT_ASEPRITE_BYTES >> 20);
  bytes->size = 0;
  return file_read(path, LIMIT_ASEPRITE_BYTES, bytes, error);
}

static bool read_header(AseSprite *sprite, AseCursor *file, int *frames, int *duration, Error *error) {
  AseCursor header = {ase_span(file, HEADER_BYTES)};
  if (file->overrun) return fail(error, "it ends inside its header" ASE_DAMAGED);
  ase_span(&header, 6);
  *frames = ase_word(&header);
  sprite->width = ase_word(&header);
  sprite->height = ase_word(&header);
  int depth = ase_word(&header);
  uint32_t flags = ase_number(&header, 4);
  *duration = ase_word(&header);
  ase_span(&header, 8);
  sprite->clear_index = ase_byte(&header);
  ase_span(&header, 5);
  sprite->pixel_width = ase_byte(&header);
  sprite->pixel_height = ase_byte(&header);
  sprite->unit = depth / 8;
  sprite->has_opacity = flags & HAS_OPACITY;
  sprite->isolates_groups = flags & ISOLATES_GROUPS;
  if (depth != 8 && depth != 16 && depth != 32)
    return fail(error, "it has %d bits a pixel, and not 8, 16 or 32" ASE_TOO_NEW, depth);
  if (!*frames || !sprite->width || !sprite->height)
    return fail(error, "it has %d frames of %dx%d" ASE_DAMAGED, *frames, sprite->width, sprite->height);
  return image_size_ok(sprite->width, sprite->height, error);
}

static bool order_cels(AseSprite *sprite, Error *error) {
  AseFrame *frame = &sprite->frames.items[sprite->frames.count - 1];
  frame->cel_count = sprite->cels.count - frame->first_cel;
  if (frame->cel_count < 2) return true;
  AseCel *cels = sprite->cels.items + frame->first_cel;
  qsort(cels, frame->cel_count, sizeof *cels, ase_compare_cels);
  for (size_t i = 1; i < frame->cel_count; i++)
    if (cels[i].layer == cels[i - 1].layer)
      return fail(error, "frame %zu has two cels on one layer" ASE_DAMAGED, sprite->frames.count);
  return true;
}

static bool read_frame(AseSprite *sprite, AseCursor *file, int usual_duration, Error *error) {
  size_t number = sprite->frames.count + 1;
  uint32_t size = ase_number(file, 4);
  int mark = ase_word(file), old_count = ase_word(file), duration = ase_word(file);
  ase_span(file, 2);
  uint32_t count = ase_number(file, 4);
  if (!file->overrun && (mark != FRAME_MARK || size < FRAME_HEAD))
    return fail(error, "frame %zu does not start as a frame does" ASE_DAMAGED, number);
  AseCursor chunks = {ase_span(file, size - FRAME_HEAD)};
  if (file->overrun) return fail(error, "it is cut short in frame %zu" ASE_DAMAGED, number);
  AseFrame frame = {duration ? duration : usual_duration, sprite->cels.count, 0, sprite->palettes.count - 1};
  if (!ASE_APPEND(sprite->frames, frame, error)) return false;
  for (count = count ? count : (uint32_t)old_count; count; count--) {
    uint32_t chunk_size = ase_number(&chunks, 4);
    int type = ase_word(&chunks);
    AseCursor chunk = {ase_span(&chunks, chunk_size < CHUNK_HEAD ? SIZE_MAX : chunk_size - CHUNK_HEAD)};
    if (chunks.overrun) return fail(error, "a chunk does not fit into frame %zu" ASE_DAMAGED, number);
    bool done = ase_read_chunk(sprite, type, &chunk, error);
    if (chunk.overrun)
      return fail(error, "a chunk of type 0x%04x in frame %zu is too short" ASE_DAMAGED, type, number);
    if (!done) return false;
  }
  return order_cels(sprite, error);
}

static void find_tilesets(AseSprite *sprite) {
  for (size_t i = 0; i < sprite->layers.count; i++) {
    AseLayer *layer = &sprite->layers.items[i];
    for (size_t at = 0; layer->kind == ASE_TILEMAP && at < sprite->tilesets.count; at++)
      if (sprite->tilesets.items[at].id == layer->tileset_id) layer->tileset = (int)at;
  }
}

static bool check_work(AseSprite *sprite, Error *error) {
  int64_t canvas = (int64_t)sprite->width * sprite->height;
  for (size_t i = 0; i < sprite->frames.count && sprite->work <= MOST_WORK; i++) {
    const AseFrame *frame = &sprite->frames.items[i];
    int group = -1;
    sprite->work += canvas;
    for (size_t at = 0; at < frame->cel_count; at++) {
      const AseCel *cel = &sprite->cels.items[frame->first_cel + at];
      const AseLayer *layer = &sprite->layers.items[cel->layer];
      sprite->work += (int64_t)cel->grid.width * cel->grid.height + (layer->kind == ASE_TILEMAP ? canvas : 0);
      if (sprite->isolates_groups && layer->parent != group) sprite->work += canvas * layer->level;
      group = layer->parent;
    }
  }
  return sprite->work <= MOST_WORK ||
         fail(
             error,
             "its frames and cels add up to over the limit of %lld million pixels; merge layers, or split it "
             "into several files",
             (long long)(MOST_WORK / 1000000));
}

bool ase_open(AseSprite *sprite, const uint8_t *data, size_t size, Error *error) {
  AseCursor file = {{data, size}};
  int frames = 0, duration = 0;
  if (!check_start(data, size, error) || !read_header(sprite, &file, &frames, &duration, error) ||
      !ASE_APPEND(sprite->palettes, (AsePalette){0}, error))
    return false;
  for (int i = 0; i < frames; i++)
    if (!read_frame(sprite, &file, duration ? duration : USUAL_DURATION, error)) return false;
  find_tilesets(sprite);
  return check_work(sprite, error);
}

void ase_close(AseSprite *sprite) {
  for (size_t i = 0; i < sprite->tilesets.count; i++) ase_free_inflated(&sprite->tilesets.items[i].pixels);
  free(sprite->layers.items);
  free(sprite->frames.items);
  free(sprite->cels.items);
  free(sprite->tilesets.items);
  free(sprite->palettes.items);
  free(sprite->tags.items);
  free(sprite->slices.items);
  free(sprite->keys.items);
  *sprite = (AseSprite){0};
}
