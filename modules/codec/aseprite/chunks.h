// The chunks of an Aseprite file, and the reading of its little-endian fields.
#ifndef CODEC_ASEPRITE_CHUNKS_H
#define CODEC_ASEPRITE_CHUNKS_H

#include "codec/aseprite/sprite.h"

#define ASE_DAMAGED "; the file is damaged, so save it again from Aseprite, or restore a copy"
#define ASE_TOO_NEW "; if a newer Aseprite wrote it, export the frames as PNG and use atlas.images"

// Past its end it gives zeros and sets `overrun`, so a run of fields needs one check.
typedef struct {
  AseSpan rest;
  bool overrun;
} AseCursor;

static inline AseSpan ase_span(AseCursor *cursor, size_t size) {
  AseSpan *rest = &cursor->rest;
  cursor->overrun = cursor->overrun || size > rest->size;
  AseSpan taken = {rest->data, cursor->overrun ? 0 : size};
  *rest = (AseSpan){rest->data + taken.size, rest->size - taken.size};
  return taken;
}

static inline uint32_t ase_number_at(const uint8_t *bytes, size_t size) {
  uint32_t number = 0;
  for (size_t i = 0; i < size; i++) number |= (uint32_t)bytes[i] << (8 * i);
  return number;
}

static inline uint32_t ase_number(AseCursor *cursor, size_t size) {
  AseSpan span = ase_span(cursor, size);
  return ase_number_at(span.data, span.size);
}

static inline int ase_byte(AseCursor *cursor) {
  return (int)ase_number(cursor, 1);
}

static inline int ase_word(AseCursor *cursor) {
  return (int)ase_number(cursor, 2);
}

static inline AseSpan ase_text(AseCursor *cursor) {
  return ase_span(cursor, ase_number(cursor, 2));
}

#define ASE_APPEND(list, item, error)                                                             \
  (memory_grow(&(list).items, &(list).capacity, (list).count + 1, sizeof *(list).items, error) && \
   ((list).items[(list).count++] = (item), true))

// Adds a chunk's content to the sprite's last frame. One of an unknown type is passed over.
bool ase_read_chunk(AseSprite *sprite, int type, AseCursor *chunk, Error *error);

// Those that hold no pixels.
bool ase_read_tags(AseSprite *sprite, AseCursor *chunk, Error *error);
bool ase_read_slice(AseSprite *sprite, AseCursor *chunk, Error *error);

// For qsort and bsearch.
int ase_compare_cels(const void *first, const void *second);

#endif
