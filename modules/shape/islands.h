// The islands of ink in an image, and how far apart neighbours lie.
#ifndef SHAPE_ISLANDS_H
#define SHAPE_ISLANDS_H

#include "core/image.h"

typedef struct {
  Rect box;
  int ink;
  bool faint; // it has no pixel above the shore
} Island;

// Two islands with no third between them.
typedef struct {
  int first, second; // labels, the lower first
  int64_t squared;   // distance between their nearest pixels
} Strait;

typedef struct {
  Island *islands; // island i has the label i + 1
  Strait *straits; // the narrowest first
  size_t count, strait_count, capacity, strait_capacity;
} Chart;

// An island is a patch of pixels more opaque than `shore`, joined by sides or corners, with the fainter ink
// that is nearest to it: so a haze does not join two figures. `labels` becomes an image of the same size that
// holds each inked pixel's label, and 0 elsewhere. The caller frees both results, also after a failure.
bool islands_find(const Image *image, int shore, bool with_straits, Image *labels, Chart *chart,
                  Error *error);
void chart_free(Chart *chart);

// Copies one island's pixels within `from` to (x, y) of the target, which the caller owns.
void islands_copy(Image *target, int x, int y, const Image *image, const Image *labels, Pixel label,
                  Rect from);

#endif
