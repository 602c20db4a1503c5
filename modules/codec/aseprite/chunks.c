#include "codec/aseprite/chunks.h"

#include <stdlib.h>

#include "codec/aseprite/blend.h"
#include "core/limits.h"

enum {
  CHUNK_OLD_PALETTE = 0x0004,
  CHUNK_SIX_BIT_PALETTE = 0x0011,
  CHUNK_LAYER = 0x2004,
  CHUNK_CEL = 0x2005,
  CHUNK_PROFILE = 0x2007,
  CHUNK_TAGS = 0x2018,
  CHUNK_PALETTE = 0x2019,
  CHUNK_SLICE = 0x2022,
  CHUNK_TILESET = 0x2023,
};
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { CEL_RAW, CEL_LINKED, CEL_DEFLATED, CEL_TILES };
enum { TILES_INSIDE = 2, FIRST_TILE_IS_EMPTY = 4 };
enum { PROFILE_ICC = 2, COLOR_HAS_NAME = 1 };

// Finds its group and its place there, from the layer before it.
static bool nest(const AseSprite *sprite, AseLayer *layer, Error *error) {
  const AseLayer *layers = sprite->layers.items;
  layer->parent = (int)sprite->layers.count - 1;
  for (; layer->parent >= 0 && layers[layer->parent].level >= layer->level;
       layer->parent = layers[layer->parent].parent)
    layer->rank = layers[layer->parent].level == layer->level ? layers[layer->parent].rank + 1 : 0;
  if (layer->level > LIMIT_ASEPRITE_DEPTH)
    return fail(error, "its groups are nested over the limit of %d deep; ungroup some", LIMIT_ASEPRITE_DEPTH);
  if (layer->level && (layer->parent < 0 || layers[layer->parent].level != layer->level - 1 ||
                       layers[layer->parent].kind != ASE_GROUP))
    return fail(error, "layer %zu lies in a group that is not there" ASE_DAMAGED, sprite->layers.count + 1);
  return true;
}

static bool read_layer(AseSprite *sprite, AseCursor *chunk, Error *error) {
  int flags = ase_word(chunk), kind = ase_word(chunk);
  AseLayer layer = {.level = ase_word(chunk), .tileset = -1};
  ase_span(chunk, 4);
  layer.blend = ase_word(chunk);
  layer.opacity = ase_byte(chunk);
  ase_span(chunk, 3);
  layer.name = ase_text(chunk);
  if (kind == ASE_TILEMAP) layer.tileset_id = ase_number(chunk, 4);
  layer.visible = flags & LAYER_VISIBLE;
  layer.background = flags & LAYER_BACKGROUND;
  layer.reference = flags & LAYER_REFERENCE;
  if (!sprite->has_opacity || layer.background) layer.opacity = 255;
  if (layer.background || (kind == ASE_GROUP && !sprite->isolates_groups)) layer.blend = ASE_NORMAL;
  size_t number = sprite->layers.count + 1;
  if (number > LIMIT_ASEPRITE_LAYERS)
    return fail(error, "it has over the limit of %d layers; merge some", LIMIT_ASEPRITE_LAYERS);
  if (kind > ASE_TILEMAP) return fail(error, "layer %zu is of the unknown type %d" ASE_TOO_NEW, number, kind);
  if (layer.blend >= ASE_BLEND_MODES)
    return fail(error, "layer %zu has the unknown blend mode %d" ASE_TOO_NEW, number, layer.blend);
  layer.kind = (AseLayerKind)kind;
  return nest(sprite, &layer, error) && ASE_APPEND(sprite->layers, layer, error);
}

int ase_compare_cels(const void *first, const void *second) {
  return ((const AseCel *)first)->layer - ((const AseCel *)second)->layer;
}

static bool read_link(const AseSprite *sprite, AseCursor *chunk, AseCel *cel, Error *error) {
  size_t target = ase_number(chunk, 2);
  const AseFrame *frame = target + 1 < sprite->frames.count ? &sprite->frames.items[target] : NULL;
  const AseCel *linked = NULL;
  if (frame && frame->cel_count)
    linked =
        bsearch(cel, sprite->cels.items + frame->first_cel, frame->cel_count, sizeof *cel, ase_compare_cels);
  if (!linked)
    return fail(error, "a cel in frame %zu is linked to frame %zu, which has none before it" ASE_DAMAGED,
                sprite->frames.count, target + 1);
  cel->grid = linked->grid;
  return true;
}

static bool read_grid(const AseSprite *sprite, AseCursor *chunk, int type, AseGrid *grid, Error *error) {
  grid->width = ase_word(chunk);
  grid->height = ase_word(chunk);
  grid->unit = sprite->unit;
  grid->deflated = type != CEL_RAW;
  if (type == CEL_TILES) {
    int bits = ase_word(chunk);
    if (bits != 8 && bits != 16 && bits != 32)
      return fail(error, "a tilemap in frame %zu has %d bits a tile" ASE_TOO_NEW, sprite->frames.count, bits);
    grid->unit = bits / 8;
    grid->number_mask = ase_number(chunk, 4);
    grid->flip_x_mask = ase_number(chunk, 4);
    grid->flip_y_mask = ase_number(chunk, 4);
    grid->transpose_mask = ase_number(chunk, 4);
    ase_span(chunk, 10);
  }
  size_t area = (size_t)grid->width * (size_t)grid->height;
  if (area > LIMIT_PIXELS)
    return fail(error, "a cel of %dx%d in frame %zu is over the limit of %d pixels; trim it to the canvas",
                grid->width, grid->height, sprite->frames.count, LIMIT_PIXELS);
  grid->bytes = ase_span(chunk, grid->deflated ? chunk->rest.size : area * (size_t)grid->unit);
  return true;
}

static bool read_cel(AseSprite *sprite, AseCursor *chunk, Error *error) {
  AseCel cel = {.layer = ase_word(chunk)};
  cel.x = (int16_t)ase_word(chunk);
  cel.y = (int16_t)ase_word(chunk);
  cel.opacity = ase_byte(chunk);
  int type = ase_word(chunk);
  cel.z = (int16_t)ase_word(chunk);
  ase_span(chunk, 5);
  size_t frame = sprite->frames.count;
  if (type > CEL_TILES)
    return fail(error, "a cel in frame %zu is of the unknown type %d" ASE_TOO_NEW, frame, type);
  AseLayerKind kind =
      (size_t)cel.layer < sprite->layers.count ? sprite->layers.items[cel.layer].kind : ASE_GROUP;
  if (type != CEL_LINKED && kind != (type == CEL_TILES ? ASE_TILEMAP : ASE_PIXELS))
    return fail(error, "a cel in frame %zu has no layer of its kind" ASE_DAMAGED, frame);
  bool done = type == CEL_LINKED ? read_link(sprite, chunk, &cel, error)
                                 : read_grid(sprite, chunk, type, &cel.grid, error);
  return done && ASE_APPEND(sprite->cels, cel, error);
}

static bool read_tileset(AseSprite *sprite, AseCursor *chunk, Error *error) {
  AseTileset tileset = {.id = ase_number(chunk, 4)};
  uint32_t flags = ase_number(chunk, 4);
  tileset.count = ase_number(chunk, 4);
  tileset.width = ase_word(chunk);
  tileset.height = ase_word(chunk);
  ase_span(chunk, 16);
  ase_text(chunk);
  ase_span(chunk, flags & 1 ? 8 : 0); // names another file
  tileset.external = !(flags & TILES_INSIDE);
  tileset.first_is_empty = flags & FIRST_TILE_IS_EMPTY;
  if (!tileset.external) tileset.deflated = ase_span(chunk, ase_number(chunk, 4));
  if (!tileset.width || !tileset.height) return fail(error, "a tileset's tiles have no size" ASE_DAMAGED);
  if ((uint64_t)tileset.width * (uint64_t)tileset.height * tileset.count > LIMIT_PIXELS)
    return fail(error, "a tileset is over the limit of %d pixels; delete unused tiles", LIMIT_PIXELS);
  if (sprite->tilesets.count == LIMIT_ASEPRITE_TILESETS)
    return fail(error, "it has over the limit of %d tilesets; delete some", LIMIT_ASEPRITE_TILESETS);
  return ASE_APPEND(sprite->tilesets, tileset, error);
}

// The last frame's palette, which no earlier frame shares.
static Pixel *own_palette(AseSprite *sprite, Error *error) {
  AseFrame *frame = &sprite->frames.items[sprite->frames.count - 1];
  if (sprite->frames.count > 1 && frame[-1].palette == frame->palette) {
    AsePalette copy = sprite->palettes.items[frame->palette];
    if (!ASE_APPEND(sprite->palettes, copy, error)) return NULL;
    frame->palette = sprite->palettes.count - 1;
  }
  return sprite->palettes.items[frame->palette].colors;
}

static bool read_palette(AseSprite *sprite, AseCursor *chunk, Error *error) {
  Pixel *colors = own_palette(sprite, error);
  ase_span(chunk, 4);
  uint32_t first = ase_number(chunk, 4), last = ase_number(chunk, 4);
  ase_span(chunk, 8);
  for (uint32_t index = first; colors && index <= last && index < 256; index++) {
    int flags = ase_word(chunk);
    colors[index] = ase_number(chunk, 4);
    if (flags & COLOR_HAS_NAME) ase_text(chunk);
  }
  sprite->has_new_palette = true;
  return colors != NULL;
}

static bool read_old_palette(AseSprite *sprite, AseCursor *chunk, bool six_bits, Error *error) {
  Pixel *colors = own_palette(sprite, error);
  int index = 0;
  for (int packets = ase_word(chunk); colors && packets && index < 256 && !chunk->overrun; packets--) {
    index += ase_byte(chunk);
    int count = ase_byte(chunk);
    for (int end = min_int(index + (count ? count : 256), 256); index < end; index++) {
      Pixel color = ase_number(chunk, 3);
      if (six_bits) color = (color & 0x3f3f3f) << 2 | (color & 0x303030) >> 4;
      colors[index] = color | pixel_of(0, 0, 0, 255);
    }
  }
  return colors != NULL;
}

// A lone gamma is ignored, as it is in a PNG.
static bool read_profile(AseSprite *sprite, AseCursor *chunk, Error *error) {
  if (ase_word(chunk) != PROFILE_ICC) return true;
  ase_span(chunk, 14);
  sprite->profile = ase_span(chunk, ase_number(chunk, 4));
  return sprite->profile.size <= LIMIT_PROFILE_BYTES ||
         fail(error, "its colour profile is over the limit of %d MiB; convert the sprite to sRGB",
              LIMIT_PROFILE_BYTES >> 20);
}

bool ase_read_chunk(AseSprite *sprite, int type, AseCursor *chunk, Error *error) {
  bool indexed = sprite->unit == 1;
  switch (type) {
  case CHUNK_LAYER:
    return read_layer(sprite, chunk, error);
  case CHUNK_CEL:
    return read_cel(sprite, chunk, error);
  case CHUNK_TILESET:
    return read_tileset(sprite, chunk, error);
  case CHUNK_PROFILE:
    return read_profile(sprite, chunk, error);
  case CHUNK_TAGS:
    return ase_read_tags(sprite, chunk, error);
  case CHUNK_SLICE:
    return ase_read_slice(sprite, chunk, error);
  case CHUNK_PALETTE:
    return !indexed || read_palette(sprite, chunk, error);
  case CHUNK_OLD_PALETTE:
  case CHUNK_SIX_BIT_PALETTE:
    return !indexed || sprite->has_new_palette ||
           read_old_palette(sprite, chunk, type == CHUNK_SIX_BIT_PALETTE, error);
  default:
    return true;
  }
}
