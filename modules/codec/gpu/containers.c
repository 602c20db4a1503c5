#include "codec/gpu/containers.h"

#include <string.h>

enum { GL_RGBA = 0x1908, WORD = sizeof(uint32_t) };

// KTX 1.
typedef struct {
  uint8_t signature[12];
  uint32_t byte_order, type, type_size, format, internal_format, base_format;
  uint32_t width, height, depth, layers, faces, levels, metadata_bytes;
} KtxHeader;

// With the extension for Direct3D 10.
typedef struct {
  char signature[4];
  uint32_t size, flags, height, width, level_bytes, depth, levels, reserved[11];
  uint32_t format_size, format_flags;
  char format_code[4];
  uint32_t masks[5], caps[5];
  uint32_t format, dimension, more_flags, layers, alpha_mode;
} DdsHeader;

static bool refuse(const char *container, Shape shape, Error *error) {
  return fail(error, "it is not a %s file of %dx%d with %d %s in that format", container, shape.width,
              shape.height, shape.levels, shape.levels == 1 ? "level" : "levels");
}

static KtxHeader ktx_header(Shape shape, uint32_t gl_format) {
  return (KtxHeader){{0xab, 'K', 'T', 'X', ' ', '1', '1', 0xbb, '\r', '\n', 0x1a, '\n'},
                     .byte_order = 0x04030201,
                     .type_size = 1,
                     .internal_format = gl_format,
                     .base_format = GL_RGBA,
                     .width = (uint32_t)shape.width,
                     .height = (uint32_t)shape.height,
                     .faces = 1,
                     .levels = (uint32_t)shape.levels};
}

bool ktx_write(const Bytes *blocks, Shape shape, uint32_t gl_format, Bytes *file, Error *error) {
  KtxHeader header = ktx_header(shape, gl_format);
  bool done = bytes_append(file, &header, sizeof header, error);
  const uint8_t *next = blocks->data;
  for (int level = 0; done && level < shape.levels; level++) {
    uint32_t size = (uint32_t)shape_level_bytes(shape, level);
    done = bytes_append(file, &size, WORD, error) && bytes_append(file, next, size, error);
    next += size;
  }
  return done;
}

bool ktx_read(const Bytes *file, Shape shape, uint32_t gl_format, Bytes *blocks, Error *error) {
  KtxHeader header = ktx_header(shape, gl_format);
  if (file->size != sizeof header + shape_bytes(shape) + (size_t)shape.levels * WORD ||
      memcmp(file->data, &header, sizeof header) != 0)
    return refuse("KTX", shape, error);
  const uint8_t *next = file->data + sizeof header;
  for (int level = 0; level < shape.levels; level++) {
    uint32_t size = (uint32_t)shape_level_bytes(shape, level);
    if (memcmp(next, &size, WORD) != 0) return refuse("KTX", shape, error);
    if (!bytes_append(blocks, next + WORD, size, error)) return false;
    next += WORD + size;
  }
  return true;
}

static DdsHeader dds_header(Shape shape) {
  enum { HAS_SIZE_AND_FORMAT = 0x81007, HAS_LEVELS = 0x20000, HAS_CODE = 4 };
  enum { IS_TEXTURE = 0x1000, IS_MIPMAPPED = 0x400008, BC7_UNORM = 98, TWO_DIMENSIONS = 3 };
  bool mipmapped = shape.levels > 1;
  return (DdsHeader){{'D', 'D', 'S', ' '},
                     .size = 124,
                     .flags = HAS_SIZE_AND_FORMAT | (mipmapped ? HAS_LEVELS : 0),
                     .height = (uint32_t)shape.height,
                     .width = (uint32_t)shape.width,
                     .level_bytes = (uint32_t)shape_level_bytes(shape, 0),
                     .levels = (uint32_t)shape.levels,
                     .format_size = 32,
                     .format_flags = HAS_CODE,
                     .format_code = {'D', 'X', '1', '0'},
                     .caps = {IS_TEXTURE | (mipmapped ? IS_MIPMAPPED : 0)},
                     .format = BC7_UNORM,
                     .dimension = TWO_DIMENSIONS,
                     .layers = 1};
}

bool dds_write(const Bytes *blocks, Shape shape, Bytes *file, Error *error) {
  DdsHeader header = dds_header(shape);
  return bytes_append(file, &header, sizeof header, error) &&
         bytes_append(file, blocks->data, blocks->size, error);
}

bool dds_read(const Bytes *file, Shape shape, Bytes *blocks, Error *error) {
  DdsHeader header = dds_header(shape);
  if (file->size != sizeof header + shape_bytes(shape) || memcmp(file->data, &header, sizeof header) != 0)
    return refuse("DDS", shape, error);
  return bytes_append(blocks, file->data + sizeof header, shape_bytes(shape), error);
}
