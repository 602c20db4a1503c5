// Where a part of a frame has ink, a bit a pixel, for finding the boxes round ink quickly.
#ifndef DICE_MASK_H
#define DICE_MASK_H

#include "core/image.h"

// Lines of bits, each `words` long.
typedef struct {
  uint64_t *bits;
  int words;
} Plane;

// The same bits by row and by column, from the corner of `rect`. A zeroed Mask may be freed.
typedef struct {
  Rect rect;
  Plane rows, columns;
} Mask;

// From `first` up to `end`; empty unless first < end.
typedef struct {
  int first, end;
} Span;

bool mask_new(Mask *mask, const Image *image, Rect rect, Error *error);
void mask_free(Mask *mask);

// For each of `count` stretches, from marks[i] up to marks[i + 1], the span that has ink on any of `lines`.
// Lines, marks and spans count from the mask's corner.
void plane_spans(const Plane *plane, Span lines, const int *marks, int count, Span *spans);

// The box round the ink in a part of the mask's rect; all zero if there is none.
Rect mask_box(const Mask *mask, Rect within);

// The number of pixels with ink in a part of the mask's rect.
int mask_ink(const Mask *mask, Rect within);

#endif
