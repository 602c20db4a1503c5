// The share of each pixel that a path covers, by area, also where the path crosses or overlaps itself.
#ifndef PAINT_RASTER_H
#define PAINT_RASTER_H

#include "paint/path.h"

// Gets the coverage, 0 to 1, of pixels `left` to `right - 1` of a row, indexed by x. The rest are uncovered.
typedef void RowSink(void *context, int y, int left, int right, const double *coverage);

// Calls the sink once for every row of a picture of that size, in order. On failure it has not been called.
bool raster_path(const Path *path, int width, int height, RowSink *sink, void *context, Error *error);

#endif
