#include "video/likeness.h"

#include <stdlib.h>
#include <string.h>

#include "core/cpu.h"
#include "core/threads.h"

enum { SIDE = 64, THUMBNAIL_BYTES = SIDE * SIDE * 4 };

// A sample counts as moving if its range over the clip is at least this part of the widest range.
enum { MOVING_PART = 6 };

// Colour is weighted by alpha, since what lies under a clear pixel is not seen.
KERNEL_BODY void add_row_body(const Pixel *row, size_t width, uint32_t *restrict sums) {
  for (size_t x = 0; x < width; x++) {
    uint32_t alpha = row[x] >> 24;
    sums[x] += (row[x] & 255) * alpha;
    sums[width + x] += (row[x] >> 8 & 255) * alpha;
    sums[2 * width + x] += (row[x] >> 16 & 255) * alpha;
    sums[3 * width + x] += 255 * alpha;
  }
}
VECTOR_KERNEL(add_row, (const Pixel *row, size_t width, uint32_t *sums), (row, width, sums))

// The pixels behind a thumbnail's row or column: at least one, even in an image smaller than the thumbnail.
static void span_of(int cell, int length, int *first, int *end) {
  *first = cell * length / SIDE;
  *end = max_int((cell + 1) * length / SIDE, *first + 1);
}

static void average_columns(const uint32_t *sums, int width, int rows, uint8_t *out) {
  for (int cell = 0, first, end; cell < SIDE; cell++) {
    span_of(cell, width, &first, &end);
    uint64_t sum = 0, weight = 255 * (uint64_t)rows * (uint64_t)max_int(end - first, 1);
    for (int x = first; x < end; x++) sum += sums[x];
    out[cell] = (uint8_t)((sum + weight / 2) / weight);
  }
}

typedef struct {
  const Image *const *images;
  uint8_t *thumbnails;
} Shrinking;

static bool shrink(void *context, int index, Error *error) {
  const Shrinking *shrinking = context;
  const Image *image = shrinking->images[index];
  size_t width = (size_t)image->width;
  uint32_t *sums = memory_array(4 * width, sizeof *sums, error);
  if (!sums) return false;
  uint8_t *out = shrinking->thumbnails + (size_t)index * THUMBNAIL_BYTES;
  for (int cell = 0, first, end; cell < SIDE; cell++) {
    span_of(cell, image->height, &first, &end);
    memset(sums, 0, 4 * width * sizeof *sums);
    for (int y = first; y < end; y++) add_row(image_row(image, y), width, sums);
    for (size_t channel = 0; channel < 4; channel++, out += SIDE)
      average_columns(sums + channel * width, image->width, end - first, out);
  }
  free(sums);
  return true;
}

bool likeness_add(Likeness *likeness, const Image *const *images, int count, Error *error) {
  if (count > LIKENESS_MOST_FRAMES - likeness->count)
    return fail(error, "a cycle is looked for in at most %d frames; narrow the search with `from` and `to`",
                LIKENESS_MOST_FRAMES);
  Bytes *all = &likeness->thumbnails;
  size_t size = all->size + (size_t)count * THUMBNAIL_BYTES;
  if (!memory_grow(&all->data, &all->capacity, size + 1, 1, error) ||
      !threads_run(count, shrink, &(Shrinking){images, all->data + all->size}, error))
    return false;
  all->size = size;
  likeness->count += count;
  return true;
}

// Drops the samples that hardly change, so that a small figure is not lost in the noise of a large backdrop.
// Gives the number left in each thumbnail.
static size_t keep_moving(Likeness *likeness) {
  uint8_t low[THUMBNAIL_BYTES], high[THUMBNAIL_BYTES] = {0};
  memset(low, 255, sizeof low);
  uint8_t *data = likeness->thumbnails.data;
  for (size_t at = 0; at < likeness->thumbnails.size; at += THUMBNAIL_BYTES) {
    for (size_t i = 0; i < THUMBNAIL_BYTES; i++) {
      low[i] = (uint8_t)min_int(low[i], data[at + i]);
      high[i] = (uint8_t)max_int(high[i], data[at + i]);
    }
  }
  int widest = 0;
  for (size_t i = 0; i < THUMBNAIL_BYTES; i++) widest = max_int(widest, high[i] - low[i]);
  size_t kept = 0;
  for (size_t at = 0; at < likeness->thumbnails.size; at += THUMBNAIL_BYTES)
    for (size_t i = 0; i < THUMBNAIL_BYTES; i++)
      if ((high[i] - low[i]) * MOVING_PART >= widest) data[kept++] = data[at + i];
  return kept / (size_t)likeness->count;
}

KERNEL_BODY void differ_body(const uint8_t *a, const uint8_t *b, size_t count, float *mean) {
  int sum = 0;
  for (size_t i = 0; i < count; i++) sum += abs(a[i] - b[i]);
  *mean = (float)sum / (float)count;
}
VECTOR_KERNEL(differ, (const uint8_t *a, const uint8_t *b, size_t count, float *mean), (a, b, count, mean))

typedef struct {
  Likeness *likeness;
  size_t samples;
} Comparing;

static bool compare_with_earlier(void *context, int index, Error *error) {
  (void)error;
  const Comparing *comparing = context;
  const uint8_t *data = comparing->likeness->thumbnails.data;
  size_t later = (size_t)index + 1, samples = comparing->samples;
  float *row = comparing->likeness->distances + later * (later - 1) / 2;
  for (size_t i = 0; i < later; i++) differ(data + later * samples, data + i * samples, samples, &row[i]);
  return true;
}

bool likeness_measure(Likeness *likeness, Error *error) {
  size_t count = (size_t)likeness->count;
  likeness->distances = memory_array(count * count / 2, sizeof *likeness->distances, error);
  if (!likeness->distances) return false;
  if (count < 2) return true;
  Comparing comparing = {likeness, keep_moving(likeness)};
  return threads_run(likeness->count - 1, compare_with_earlier, &comparing, error);
}

void likeness_free(Likeness *likeness) {
  bytes_free(&likeness->thumbnails);
  free(likeness->distances);
  *likeness = (Likeness){0};
}
