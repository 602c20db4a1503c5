// An Aseprite file: its structure is read and checked at once, and its pixels when a frame is drawn.
#ifndef CODEC_ASEPRITE_SPRITE_H
#define CODEC_ASEPRITE_SPRITE_H

#include "core/image.h"
#include "core/memory.h"

// A part of the file's bytes.
typedef struct {
  const uint8_t *data;
  size_t size;
} AseSpan;

typedef enum { ASE_PIXELS, ASE_GROUP, ASE_TILEMAP } AseLayerKind;

// Layers are listed from the bottom up, and a group comes just before its content.
typedef struct {
  AseSpan name;
  AseLayerKind kind;
  int parent, level; // -1 and 0 outside every group
  int rank;          // its place among the layers of its group
  int blend, opacity;
  bool visible, background, reference;
  uint32_t tileset_id;
  int tileset; // or -1
} AseLayer;

typedef struct {
  AseSpan bytes;
  int width, height; // in pixels, or in tiles
  int unit;          // bytes for each of those
  bool deflated;
  uint32_t number_mask, flip_x_mask, flip_y_mask, transpose_mask; // of a tile
} AseGrid;

typedef struct {
  int layer, x, y, opacity, z;
  AseGrid grid; // linked cels have the same
} AseCel;

typedef struct {
  uint32_t id, count;
  int width, height;
  bool external, first_is_empty;
  AseSpan deflated;
  Bytes pixels; // once a frame has needed them
} AseTileset;

typedef struct {
  Pixel colors[256];
} AsePalette;

typedef struct {
  int duration;
  size_t first_cel, cel_count; // in the order of their layers
  size_t palette;
} AseFrame;

typedef struct {
  AseSpan name;
  int from, to, repeats;
  bool reverse, pingpong;
} AseTag;

// A slice's shape from one frame on. The centre and the pivot count from the box's corner.
typedef struct {
  uint32_t frame;
  Rect box, center;
  int pivot_x, pivot_y;
} AseKey;

typedef struct {
  AseSpan name;
  bool has_center, has_pivot;
  size_t first_key, key_count;
} AseSlice;

#define ASE_LIST(Type)      \
  struct {                  \
    Type *items;            \
    size_t count, capacity; \
  }

// A zeroed one is closed.
typedef struct {
  int width, height, pixel_width, pixel_height;
  int unit;        // bytes a pixel: 4 for RGBA, 2 for grey, 1 for indexed
  int clear_index; // of an indexed sprite
  bool has_opacity, isolates_groups, has_new_palette;
  AseSpan profile;
  int64_t work; // about how many pixels it takes to draw every frame
  ASE_LIST(AseLayer) layers;
  ASE_LIST(AseFrame) frames;
  ASE_LIST(AseCel) cels;
  ASE_LIST(AseTileset) tilesets;
  ASE_LIST(AsePalette) palettes;
  ASE_LIST(AseTag) tags;
  ASE_LIST(AseSlice) slices;
  ASE_LIST(AseKey) keys;
} AseSprite;

// The bytes must outlive the sprite. It is to be closed after a failure too.
bool ase_open(AseSprite *sprite, const uint8_t *data, size_t size, Error *error);
void ase_close(AseSprite *sprite);

// Appends a file's bytes, unless its start or its size rules it out.
bool ase_read_file(const char *path, Bytes *bytes, Error *error);

// Draws `count` frames from `first` on, on all cores, into new images. `shown` has a flag for each layer, and
// those of groups are not looked at. The caller frees the images, after a failure too.
typedef struct {
  int first, count;
  const bool *shown;
  bool to_srgb;
} AseRequest;

bool ase_draw(AseSprite *sprite, AseRequest request, Image *const *images, Error *error);

#endif
