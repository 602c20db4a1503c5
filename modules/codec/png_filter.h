// PNG's row filters.
#ifndef CODEC_PNG_FILTER_H
#define CODEC_PNG_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A row must have this many zero bytes before it.
enum { FILTER_MARGIN = 4 };

typedef struct {
  const uint8_t *row, *above;
  size_t size, step; // bytes in the row, and in a pixel
} FilterRow;

// Writes the filter's number and the filtered bytes. It takes the filter that leaves the smallest
// differences, as the standard suggests, unless it is to be `quick`.
void png_filter_row(FilterRow from, bool quick, uint8_t *out);

#endif
