// The figure in a frame: its largest solid shape, without the haze, shadows, sparks and loose props round it.
#ifndef SHAPE_FIGURE_H
#define SHAPE_FIGURE_H

#include "core/image.h"

typedef struct {
  int pixels; // of the figure, in this column
  int bottom; // the row below the lowest of them; 0 if there is none
} Column;

typedef struct {
  Rect box; // all zero if the image is empty
  int area;
  Column *columns;  // one for each column of the box
  Image silhouette; // of the box's size, if it was asked for: white where the figure is, and clear elsewhere
} Figure;

// The caller frees the figure, also after a failure.
bool figure_find(const Image *image, bool with_silhouette, Figure *figure, Error *error);
void figure_free(Figure *figure);

#endif
