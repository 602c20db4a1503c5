// Bars and frames round a picture: letterboxing, a contact sheet's frame, a line that a scaler left.
#ifndef KEY_BARS_H
#define KEY_BARS_H

#include "core/image.h"

enum { BARS_GUTTERS = 32 };

typedef enum {
  BARS_NONE,
  BARS_LINE,  // thin ones with none opposite
  BARS_PAIR,  // on two opposite sides
  BARS_FRAME, // on all four
} BarsShape;

typedef struct {
  BarsShape shape;
  Pixel color;
  Rect area;                  // the picture inside them
  Rect gutters[BARS_GUTTERS]; // what a frame puts between its panels, counted from the area's corner
  int gutter_count;
} Bars;

// Finds the bands of one dull colour, give or take `tolerance` levels, that run along whole sides of the
// image and end in a straight line. Whether they are bars or the backdrop depends on what lies inside.
Bars bars_find(const Image *image, int tolerance);

// Whether a pair of them has a picture between that fills the other two sides, as a tall figure does not.
bool bars_hold_picture(const Bars *bars, const Image *image, int tolerance);

// Whether a later frame of the clip has those bars too.
bool bars_remain(const Bars *bars, const Image *image);

// The picture inside the bars, with its gutters clear.
bool bars_remove(const Bars *bars, const Image *image, Image *picture, Error *error);

#endif
