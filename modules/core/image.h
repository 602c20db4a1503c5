// Images: reference-counted buffers of straight-alpha RGBA8, copied on write.
#ifndef CORE_IMAGE_H
#define CORE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a Pixel's bytes must lie as R, G, B, A");

typedef uint32_t Pixel;

static inline Pixel pixel_of(int r, int g, int b, int a) {
  return (Pixel)r | (Pixel)g << 8 | (Pixel)b << 16 | (Pixel)a << 24;
}

// Channels 0 to 3 are red, green, blue and alpha.
static inline int pixel_channel(Pixel pixel, int channel) {
  return (int)(pixel >> (8 * channel) & 255);
}

static inline int pixel_alpha(Pixel pixel) {
  return (int)(pixel >> 24);
}

static inline int min_int(int a, int b) {
  return a < b ? a : b;
}

static inline int max_int(int a, int b) {
  return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
  return min_int(max_int(value, low), high);
}

typedef struct {
  int x, y, width, height;
} Rect;

typedef struct {
  Rect *items;
  int count;
  size_t capacity;
} Rects;

// Rows lie end to end. A zeroed Image holds nothing, and may be freed.
typedef struct {
  int width, height;
  Pixel *pixels;
} Image;

// Whether an image of that size is within the limits. Takes wide numbers, as headers and scripts give them.
bool image_size_ok(int64_t width, int64_t height, Error *error);

// A clear image, and one whose pixels are left for the caller to fill.
bool image_new(Image *image, int64_t width, int64_t height, Error *error);
bool image_new_raw(Image *image, int64_t width, int64_t height, Error *error);

// A second reference to the same pixels.
Image image_share(const Image *image);

// Must precede any write: copies the pixels if another reference holds them.
bool image_own(Image *image, Error *error);

void image_free(Image *image);

typedef struct {
  uint64_t low, high;
} Digest;

// Of the size and the pixels. It is remembered until the next image_own, so no other thread may be at work.
Digest image_digest(const Image *image);

// For pixels whose digest is known already.
void image_set_digest(const Image *image, Digest digest);

// Frees `image`, and moves `replacement` into its place.
void image_replace(Image *image, Image *replacement);

static inline Pixel *image_row(const Image *image, int y) {
  return image->pixels + (size_t)y * (size_t)image->width;
}

static inline size_t image_area(const Image *image) {
  return (size_t)image->width * (size_t)image->height;
}

static inline Rect image_rect(const Image *image) {
  return (Rect){0, 0, image->width, image->height};
}

static inline bool rect_empty(Rect rect) {
  return rect.width <= 0 || rect.height <= 0;
}

static inline Rect rect_grown(Rect rect, int by) {
  return (Rect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

// The box round both; an empty one adds nothing.
static inline Rect rect_union(Rect a, Rect b) {
  if (rect_empty(a) || rect_empty(b)) return rect_empty(a) ? b : a;
  int x = min_int(a.x, b.x), y = min_int(a.y, b.y);
  return (Rect){x, y, max_int(a.x + a.width, b.x + b.width) - x, max_int(a.y + a.height, b.y + b.height) - y};
}

static inline Rect rect_moved(Rect rect, int dx, int dy) {
  return (Rect){rect.x + dx, rect.y + dy, rect.width, rect.height};
}

static inline int round_up_int(int value, int step) {
  return value + (step - value % step) % step;
}

// Grown to the next lines of a grid.
static inline Rect rect_on_grid(Rect rect, int step) {
  int x = -round_up_int(-rect.x, step), y = -round_up_int(-rect.y, step);
  return (Rect){x, y, round_up_int(rect.x + rect.width, step) - x,
                round_up_int(rect.y + rect.height, step) - y};
}

// A whole number, rounded up to a multiple of another. In floats, so that loops over it vectorise.
static inline float padded_side(float side, float block) {
  return (float)(int)((side + block - 0.5F) * (1 / block)) * block;
}

// The part that both hold; all zero if there is none.
Rect rect_intersection(Rect a, Rect b);
bool rect_contains(Rect outer, Rect inner);

#endif
