#include "store/runs.h"

#include <string.h>

// A run is made of whole blocks of this many pixels, which one vector test tells from clear ones.
enum { BLOCK = 16 };

// The first one holds the width and the height; each of the others is followed by its pixels.
typedef struct {
  uint32_t start, length;
} Run;

static bool is_clear(const Pixel *block) {
  Pixel any = 0;
  for (int i = 0; i < BLOCK; i++) any |= block[i];
  return any == 0;
}

bool runs_pack(const Image *image, Bytes *out, Error *error) {
  Run run = {(uint32_t)image->width, (uint32_t)image->height};
  if (!bytes_append(out, &run, sizeof run, error)) return false;
  size_t area = image_area(image), whole = area - area % BLOCK;
  for (size_t at = 0; at < area;) {
    while (at < whole && is_clear(image->pixels + at)) at += BLOCK;
    size_t start = at;
    while (at < whole && !is_clear(image->pixels + at)) at += BLOCK;
    if (at == whole) at = area;
    run = (Run){(uint32_t)start, (uint32_t)(at - start)};
    if (!bytes_append(out, &run, sizeof run, error) ||
        !bytes_append(out, image->pixels + start, run.length * sizeof(Pixel), error))
      return false;
  }
  return true;
}

static bool take_run(const Bytes *packed, size_t *at, Run *run, Error *error) {
  if (packed->size - *at < sizeof *run) return fail(error, "a stored image is cut short");
  memcpy(run, packed->data + *at, sizeof *run);
  *at += sizeof *run;
  return true;
}

bool runs_unpack(const Bytes *packed, Image *image, Error *error) {
  Run run = {0};
  size_t at = 0;
  if (!take_run(packed, &at, &run, error) || !image_new(image, run.start, run.length, error)) return false;
  while (at < packed->size) {
    if (!take_run(packed, &at, &run, error)) return false;
    size_t size = run.length * sizeof(Pixel);
    if ((size_t)run.start + run.length > image_area(image) || size > packed->size - at)
      return fail(error, "a stored image is damaged");
    memcpy(image->pixels + run.start, packed->data + at, size);
    at += size;
  }
  return true;
}
