// The bounds on input. docs/limits.md states them for users.
#ifndef CORE_LIMITS_H
#define CORE_LIMITS_H

enum {
  LIMIT_SIDE = 32768,
  LIMIT_PIXELS = 1 << 28, // a pixel's index, and its byte offset, fit an int
  LIMIT_FRAMES = 100000,
  LIMIT_PIECES = 1 << 22,
  LIMIT_BLOCK = 256,
  LIMIT_MIPMAPS = 4,
  LIMIT_BORDER = 64,
  LIMIT_PROFILE_BYTES = 16 << 20, // of a PNG's, once inflated; a JPEG holds no more
  LIMIT_THREADS = 256,
  LIMIT_ASEPRITE_BYTES = 1 << 30,
  LIMIT_ASEPRITE_LAYERS = 1 << 16, // a cel can name no more
  LIMIT_ASEPRITE_DEPTH = 64,
  LIMIT_ASEPRITE_TILESETS = 1024,
  LIMIT_ASEPRITE_MARKS = 100000, // tags, slices and their keys
};

#endif
