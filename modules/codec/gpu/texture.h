// A page as a graphics card holds it: a chain of mip levels, each made of square blocks.
#ifndef CODEC_GPU_TEXTURE_H
#define CODEC_GPU_TEXTURE_H

#include "core/image.h"
#include "core/memory.h"

enum { BLOCK_BYTES = 16, MOST_LEVELS = 16 };

typedef struct {
  int width, height; // of the first level
  int levels;
  int block; // the side of one
} Shape;

// A zeroed Levels holds nothing, and may be freed.
typedef struct {
  Image at[MOST_LEVELS];
} Levels;

// What a texture is made from.
typedef struct {
  const Image *page;
  Rects pieces;
  int border;
  int mipmaps;   // that the pieces were placed for
  bool straight; // its alpha is not premultiplied
} TextureSource;

static inline Rect shape_level(Shape shape, int level) {
  return (Rect){0, 0, max_int(shape.width >> level, 1), max_int(shape.height >> level, 1)};
}

static inline int blocks_along(int side, int block) {
  return (side + block - 1) / block;
}

static inline size_t shape_level_bytes(Shape shape, int level) {
  Rect size = shape_level(shape, level);
  return (size_t)blocks_along(size.width, shape.block) * (size_t)blocks_along(size.height, shape.block) *
         BLOCK_BYTES;
}

// Of all levels.
size_t shape_bytes(Shape shape);

// With mipmaps it has every level down to one pixel, as LÖVE and Godot refuse a shorter chain.
Shape texture_shape(const TextureSource *source, int block);

// The pixels that the encoder gets. The levels must be freed either way.
bool texture_levels(const TextureSource *source, Shape shape, Levels *levels, Error *error);

bool levels_new(Levels *levels, Shape shape, Error *error);
void levels_free(Levels *levels);

#endif
