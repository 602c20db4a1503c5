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
  Rects protect;
} KeySettings;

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
  Image image; // the part of the frame that is not all clear; nothing if there is none
  Rect window; // where that lies
  Pixel shade; // of the backdrop that was removed
  float noise; // on that, in levels
  Suspects suspects;
} Keyed;

static inline Pixel keyed_at(const Keyed *keyed, int x, int y) {
  x -= keyed->window.x;
  y -= keyed->window.y;
  bool inside = x >= 0 && y >= 0 && x < keyed->window.width && y < keyed->window.height;
  return inside ? image_row(&keyed->image, y)[x] : 0;
}

#endif
