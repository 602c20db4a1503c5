// Picture formats that cannot be read. They are known so that such a file is refused by its format's name,
// and is not taken for clutter.
#ifndef CODEC_FOREIGN_H
#define CODEC_FOREIGN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *title;
  const char *endings; // each between spaces
  const char *start;   // or NULL; `_` is any byte
  size_t start_size;
  bool is_video;      // atlas.video reads it
  const char *source; // or NULL: another stage that does
} Foreign;

// By the first bytes, or else by the ending of `name`, which may be NULL. NULL if neither tells.
const Foreign *foreign_find(const uint8_t *data, size_t size, const char *name);

#endif
