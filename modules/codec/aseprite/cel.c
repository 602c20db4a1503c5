#include "codec/aseprite/cel.h"

#include <libdeflate.h>
#include <stdlib.h>

#include "codec/aseprite/blend.h"
#include "codec/aseprite/chunks.h"

enum { DEFLATE_BEST_RATIO = 1032 }; // no stream inflates by more
enum { RUN = 256 };                 // pixels that are looked up before they are blended

void ase_free_inflated(Bytes *bytes) {
  memory_release(bytes->size);
  bytes_free(bytes);
}

static bool inflate_all(AseSpan deflated, size_t size, Bytes *out, Error *error) {
  if (size / DEFLATE_BEST_RATIO > deflated.size)
    return fail(error, "it has too few bytes for its pixels" ASE_DAMAGED);
  if (!memory_reserve(size, error)) return false;
  *out = (Bytes){memory_array(size, 1, error), size, size};
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
  bool done = (out->data && inflater) || fail(error, "out of memory for its pixels; close other programs");
  if (done && libdeflate_zlib_decompress(inflater, deflated.data, deflated.size, out->data, size, NULL))
    done = fail(error, "its pixels cannot be decompressed" ASE_DAMAGED);
  libdeflate_free_decompressor(inflater);
  if (!done) ase_free_inflated(out);
  return done;
}

bool ase_load_tiles(AseSprite *sprite, const AseLayer *layer, Error *error) {
  if (layer->tileset < 0) return fail(error, "its tileset is missing" ASE_DAMAGED);
  AseTileset *tiles = &sprite->tilesets.items[layer->tileset];
  if (tiles->external)
    return fail(error,
                "its tiles are in another file; convert it to an ordinary layer in Aseprite, or hide it");
  size_t size = (size_t)tiles->width * (size_t)tiles->height * tiles->count * (size_t)sprite->unit;
  return tiles->pixels.size == size || inflate_all(tiles->deflated, size, &tiles->pixels, error);
}

static const AseTileset *tiles_of(const AseSprite *sprite, const AseCel *cel) {
  const AseLayer *layer = &sprite->layers.items[cel->layer];
  return layer->kind == ASE_TILEMAP ? &sprite->tilesets.items[layer->tileset] : NULL;
}

static int reach(int count, int side) {
  int64_t length = (int64_t)count * side;
  return length > 1 << 24 ? 1 << 24 : (int)length; // which is beyond any canvas
}

Rect ase_cel_box(const AseSprite *sprite, const AseCel *cel) {
  const AseTileset *tiles = tiles_of(sprite, cel);
  Rect box = {cel->x, cel->y, reach(cel->grid.width, tiles ? tiles->width : 1),
              reach(cel->grid.height, tiles ? tiles->height : 1)};
  return rect_intersection(box, (Rect){0, 0, sprite->width, sprite->height});
}

typedef struct {
  const AseSprite *sprite;
  const AsePalette *palette;
  const AseGrid *grid;
  const uint8_t *units;
  const AseTileset *tiles;
} Source;

static Pixel color_at(const Source *source, const uint8_t *pixels, size_t index) {
  if (source->sprite->unit == 4) return ase_number_at(pixels + 4 * index, 4);
  if (source->sprite->unit == 2) return pixels[2 * index] * 0x010101U | (Pixel)pixels[2 * index + 1] << 24;
  return pixels[index] == source->sprite->clear_index ? 0 : source->palette->colors[pixels[index]];
}

static Pixel tile_color(const Source *source, int x, int y) {
  const AseTileset *tiles = source->tiles;
  const AseGrid *grid = source->grid;
  size_t place = (size_t)(y / tiles->height) * (size_t)grid->width + (size_t)(x / tiles->width);
  uint32_t tile = ase_number_at(source->units + place * (size_t)grid->unit, (size_t)grid->unit);
  size_t number = tile & grid->number_mask;
  if (number >= tiles->count || (!number && tiles->first_is_empty)) return 0;
  int across = tile & grid->flip_x_mask ? tiles->width - 1 - x % tiles->width : x % tiles->width;
  int down = tile & grid->flip_y_mask ? tiles->height - 1 - y % tiles->height : y % tiles->height;
  int column = tile & grid->transpose_mask ? down : across, row = tile & grid->transpose_mask ? across : down;
  if (column >= tiles->width || row >= tiles->height) return 0;
  return color_at(source, tiles->pixels.data,
                  (number * (size_t)tiles->height + (size_t)row) * (size_t)tiles->width + (size_t)column);
}

static void look_up(const Source *source, int x, int y, int count, Pixel *run) {
  size_t start = (size_t)y * (size_t)source->grid->width + (size_t)x;
  for (int i = 0; i < count; i++)
    run[i] =
        source->tiles ? tile_color(source, x + i, y) : color_at(source, source->units, start + (size_t)i);
}

bool ase_draw_cel(const AseSprite *sprite, const AseCel *cel, const AsePalette *palette, AseCanvas *canvas,
                  Error *error) {
  const AseLayer *layer = &sprite->layers.items[cel->layer];
  const AseGrid *grid = &cel->grid;
  Rect box = ase_cel_box(sprite, cel);
  if (rect_empty(box)) return true;
  Bytes inflated = {0};
  size_t size = (size_t)grid->width * (size_t)grid->height * (size_t)grid->unit;
  if (grid->deflated && !inflate_all(grid->bytes, size, &inflated, error)) return false;
  Source source = {sprite, palette, grid, grid->deflated ? inflated.data : grid->bytes.data,
                   tiles_of(sprite, cel)};
  int opacity = ase_times(cel->opacity, layer->opacity);
  Pixel run[RUN];
  for (int y = box.y; y < box.y + box.height; y++) {
    for (int x = box.x; x < box.x + box.width; x += RUN) {
      int count = min_int(RUN, box.x + box.width - x);
      look_up(&source, x - cel->x, y - cel->y, count, run);
      ase_blend_row(ase_canvas_at(canvas, x, y), run, count, layer->blend, opacity);
    }
  }
  ase_free_inflated(&inflated);
  return true;
}
