// A video's frame as its decoder stores it, and its conversion to an Image.
#ifndef VIDEO_PICTURE_H
#define VIDEO_PICTURE_H

#include "core/image.h"

typedef enum { MODEL_RGBA, MODEL_GRAY, MODEL_YUV, MODEL_YUVA } Model;

// RGBA is interleaved, and the others are planes, one after another. Rows lie end to end. A sample of more
// than 8 bits takes two bytes.
typedef struct {
  int width, height;
  Model model;
  int depth;           // 8 to 16 bits
  bool half_x, half_y; // chroma has one sample for two pixels, rounded up
} Layout;

// A zeroed Picture holds nothing, and may be freed.
typedef struct {
  Layout layout;
  uint8_t *data;
} Picture;

size_t layout_bytes(const Layout *layout);

// Gives the picture room for that layout, in the buffer that it has if that is of the right size.
bool picture_prepare(Picture *picture, const Layout *layout, Error *error);
void picture_free(Picture *picture);

enum { PLANE_Y, PLANE_U, PLANE_V, PLANE_A };

typedef struct {
  const uint8_t *data;
  int width, height;
  bool wide; // two bytes a sample
} Plane;

Plane picture_plane(const Picture *picture, int which);

static inline int sample_at(const uint8_t *row, size_t index, bool wide) {
  return wide ? ((const uint16_t *)(const void *)row)[index] : row[index];
}

static inline const uint8_t *plane_row(const Plane *plane, int y) {
  return plane->data + ((size_t)y * (size_t)plane->width << plane->wide);
}

typedef struct {
  double red, blue; // their shares of luma, which define the matrix
  bool full_range;
  // Where a halved chroma sample sits: on the first of its two pixels (-1), between them (0) or on the
  // second.
  int site_x, site_y;
  Rect crop; // inside the picture
} Conversion;

// Fills images[0] to images[count - 1], on all cores. They are the caller's to free, also after a failure.
bool pictures_convert(const Picture *const *pictures, int count, const Conversion *conversion,
                      Image *const *images, Error *error);

// Where the chroma samples sit along one axis, in the units of `site_x`, judged by how the colour's edges
// line up with the luma's. False if the picture has too few such edges to tell.
bool picture_measure_site(const Picture *picture, bool vertical, double *site);

#endif
