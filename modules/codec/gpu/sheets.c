#include "codec/gpu/sheets.h"

#include "core/pixels.h"

// In blocks. A full sheet takes an encoder some seconds, beside which its start does not count.
enum { SHEET_COLUMNS = 256, SHEET_BLOCKS = 512 * SHEET_COLUMNS };

// A block of a texture.
typedef struct {
  int level;
  Rect rect;
} Place;

static void step_on(Place *place, Shape shape) {
  Rect level = shape_level(shape, place->level);
  if ((place->rect.x += shape.block) < level.width) return;
  place->rect.x = 0;
  if ((place->rect.y += shape.block) < level.height) return;
  place->rect.y = 0;
  place->level++;
}

static int count_on_sheet(Shape shape, int first) {
  return min_int((int)(shape_bytes(shape) / BLOCK_BYTES) - first, SHEET_BLOCKS);
}

static Shape sheet_for(int count, int block) {
  return (Shape){min_int(count, SHEET_COLUMNS) * block, blocks_along(count, SHEET_COLUMNS) * block, 1, block};
}

static Rect place_on_sheet(int index, int block) {
  return (Rect){index % SHEET_COLUMNS * block, index / SHEET_COLUMNS * block, block, block};
}

bool sheets_encode(const Levels *levels, Shape shape, SheetEncoder *encode, int effort, Bytes *blocks,
                   Error *error) {
  Place place = {0, place_on_sheet(0, shape.block)};
  for (int first = 0, count; (count = count_on_sheet(shape, first)) > 0; first += count) {
    Shape size = sheet_for(count, shape.block);
    Image sheet;
    if (!image_new(&sheet, size.width, size.height, error)) return false;
    for (int i = 0; i < count; i++, step_on(&place, shape)) {
      Rect to = place_on_sheet(i, shape.block);
      pixels_copy(&sheet, to.x, to.y, &levels->at[place.level], place.rect, 0, EDGE_EXTEND);
    }
    bool done = encode(&sheet, size, effort, blocks, error);
    image_free(&sheet);
    if (!done) return false;
    blocks->size = (size_t)(first + count) * BLOCK_BYTES; // less those that fill up the last row
  }
  return true;
}

static bool decode_sheet(const uint8_t *blocks, int count, int block, SheetDecoder *decode, Image *sheet,
                         Error *error) {
  Shape size = sheet_for(count, block);
  Bytes filled = {0};
  bool done = bytes_append(&filled, blocks, (size_t)count * BLOCK_BYTES, error);
  while (done && filled.size < shape_bytes(size)) done = bytes_append(&filled, blocks, BLOCK_BYTES, error);
  done = done && decode(&filled, size, sheet, error);
  bytes_free(&filled);
  return done && ((sheet->width == size.width && sheet->height == size.height) ||
                  fail(error, "its decoder made a picture of another size"));
}

bool sheets_decode(const Bytes *blocks, Shape shape, SheetDecoder *decode, Levels *levels, Error *error) {
  Place place = {0, place_on_sheet(0, shape.block)};
  for (int first = 0, count; (count = count_on_sheet(shape, first)) > 0; first += count) {
    Image sheet = {0};
    bool done =
        decode_sheet(blocks->data + (size_t)first * BLOCK_BYTES, count, shape.block, decode, &sheet, error);
    for (int i = 0; done && i < count; i++, step_on(&place, shape))
      pixels_copy(&levels->at[place.level], place.rect.x, place.rect.y, &sheet,
                  place_on_sheet(i, shape.block), 0, EDGE_CLEAR);
    image_free(&sheet);
    if (!done) return false;
  }
  return true;
}
