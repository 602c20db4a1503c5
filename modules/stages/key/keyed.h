// What the user asks of the key, and what it makes of one frame.
#ifndef KEY_KEYED_H
#define KEY_KEYED_H

#include "core/stage.h"

enum { TRANSLUCENT_AUTO, TRANSLUCENT_ALL, TRANSLUCENT_NONE };
enum { POCKETS_AUTO, POCKETS_CLEAR, POCKETS_KEEP };
enum { SHADOW_KEEP, SHADOW_DROP };

typedef struct {
  Color color;
  int translucent, pockets, shadow;
  double tolerance;
  double outline; // below 0 if it is to be measured
  Rects protect;
} KeySettings;

// How a figure on a plain backdrop is drawn. It is measured once for a clip, so that it cannot flicker.
typedef struct {
  bool known;         // else the next frame is measured too
  bool faint_outline; // it has one of nearly the backdrop's colour
  int ink;            // the radius of a square that fits in none of its dark lines; 0 if it has no such lines
  float outline;      // the width of one that has the backdrop's very colour, in pixels; or 0
} Style;

enum { STYLE_PAINT = 48 }; // levels of contrast, from which a colour is plainly neither backdrop nor ink

enum { SUSPECT_PATCHES = 8 };

// Pixels that have about the backdrop's colour, and were kept as paint.
typedef struct {
  int count;
  struct {
    Rect box;
    int count;
  } patches[SUSPECT_PATCHES]; // those that hold most of them, in that order
} Suspects;

typedef struct {
  Image image;   // the part of the frame that is not all clear; nothing if there is none
  Rect window;   // where that lies
  Pixel shade;   // of the backdrop that was removed
  float outline; // as in its style
  bool figure;   // something stands out from the backdrop
  Suspects suspects;
} Keyed;

static inline Pixel keyed_at(const Keyed *keyed, int x, int y) {
  x -= keyed->window.x;
  y -= keyed->window.y;
  bool inside = x >= 0 && y >= 0 && x < keyed->window.width && y < keyed->window.height;
  return inside ? image_row(&keyed->image, y)[x] : 0;
}

#endif
