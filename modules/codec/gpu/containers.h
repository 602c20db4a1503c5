// The files that hold a texture's blocks: every level's, the largest first, each with its top row first.
#ifndef CODEC_GPU_CONTAINERS_H
#define CODEC_GPU_CONTAINERS_H

#include "codec/gpu/texture.h"

// OpenGL's numbers for the formats.
enum { GL_BC7 = 0x8e8c, GL_ASTC_4X4 = 0x93b0 };

// Each appends to its last Bytes. A reader fails unless the file has just that shape and format.
bool ktx_write(const Bytes *blocks, Shape shape, uint32_t gl_format, Bytes *file, Error *error);
bool ktx_read(const Bytes *file, Shape shape, uint32_t gl_format, Bytes *blocks, Error *error);

// Of BC7.
bool dds_write(const Bytes *blocks, Shape shape, Bytes *file, Error *error);
bool dds_read(const Bytes *file, Shape shape, Bytes *blocks, Error *error);

#endif
