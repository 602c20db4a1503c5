// The matte of one frame, worked out in a window round its figure, in three steps:
// cover.c measures each pixel, regions.c sorts the pixels into kinds, and rim.c unmixes the mixed ones.
#ifndef KEY_MATTE_H
#define KEY_MATTE_H

#include "core/tint.h"
#include "stages/key/backdrop.h"
#include "stages/key/plane.h"

// Opaque, in the planes; and the pixels round the window, which repeat its edge and are never solved, so
// that every pixel of the window has neighbours.
enum { FULL = 1024, MATTE_PAD = 3 };

typedef enum {
  KIND_CLEAR, // bare backdrop
  KIND_VEIL,  // seen through: smoke, glow, shadow
  KIND_RIM,   // by an edge, where figure and backdrop may share the pixel
  KIND_SOLID, // left exactly as it is
} Kind;

typedef enum { TRANSLUCENT_AUTO, TRANSLUCENT_ALL, TRANSLUCENT_NONE } Translucent;

typedef struct {
  Rect window; // in the frame; the planes are MATTE_PAD larger on each side
  Planes planes;
  int area;
  Hue hue;
  Pixel shade;
  float noise;     // of the backdrop, in levels
  float tolerance; // the opacity up to which the user wants everything cleared
  Translucent translucent;
  float blur; // 1 if chroma is at half size, as in video and JPEG; 0 if it is as sharp as luma

  Pixel *seen, *behind; // the picture, and the backdrop's field
  Level *cover;         // opacity by colour difference; it passes FULL for colours opposite to the hue
  Level *luma;          // the picture's less the backdrop's, in quarter levels
  Level *kind;
  Level *scratch[4];
  int *list; // room for an index a pixel
  size_t bytes;
} Matte;

// Allocates the planes for `window`, and fills those up to `luma`.
bool matte_measure(Matte *matte, const Image *image, const Backdrop *backdrop, Error *error);
void matte_free(Matte *matte);

// Fills `kind` and `blur`.
void matte_sort(Matte *matte);

// Turns `seen` into the keyed picture.
bool matte_unmix(Matte *matte, Error *error);

// The index of the first pixel of a row of the window.
static inline int matte_row(const Matte *matte, int y) {
  return (y + MATTE_PAD) * matte->planes.width + MATTE_PAD;
}

#endif
