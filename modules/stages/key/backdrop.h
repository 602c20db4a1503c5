// The backdrop as it would look without the figure: a smooth field of colour, and the noise on it.
#ifndef KEY_BACKDROP_H
#define KEY_BACKDROP_H

#include "stages/key/color.h"

enum { BACKDROP_NODES = 33 }; // along the longer side
enum { BACKDROP_FAINT = 40 }; // levels; what differs by more stands out

typedef struct {
  float bare, faint, strong;
} Shares;

typedef struct {
  int width, height; // of the picture
  int columns, rows; // of nodes, at least 2 each; the outer ones lie on the picture's edge
  Vec nodes[BACKDROP_NODES * BACKDROP_NODES];
  Pixel shade; // its mean colour, solid
  float noise; // the standard deviation of a channel about the field, in levels

  float mottle; // the part of that which is coarser than grain

  // Of the nodes, the shares at which the picture shows the field, something faint, and something that stands
  // out.
  Shares all, edge;
  int corners; // how many of the four show the field
} Backdrop;

// Fits the field to the parts of the picture that continue `shade`, a colour found on its edge.
void backdrop_fit(Backdrop *backdrop, const Image *image, Pixel shade);

// Writes the field's colours from (x, y) rightwards.
void backdrop_row(const Backdrop *backdrop, int x, int y, int count, Pixel *row);

// The box round the pixels that differ from the field by more than `levels`; all zero if there is none.
bool backdrop_figure_box(const Backdrop *backdrop, const Image *image, int levels, Rect *box, Error *error);

#endif
