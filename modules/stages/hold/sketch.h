// A few thousand samples of a frame, or of the mean of a set of frames: enough to tell quickly how much two
// sets could share.
#ifndef HOLD_SKETCH_H
#define HOLD_SKETCH_H

#include "stages/hold/shot.h"

enum { TILE_SIDE = 4, TILE_VALUES = 4 * TILE_SIDE * TILE_SIDE, PRINT_SIZE = 64 };

typedef struct {
  int16_t values[TILE_VALUES]; // in eighths of a level
  int ink;                     // its visible samples; 0 once the set's frames differ too much here
} Tile;

// A zeroed Sketch is empty; free() its tiles.
typedef struct {
  Rect rect; // in tiles of the shared space
  Tile *tiles;
  int frames;
  int ink; // of all tiles
} Sketch;

// The distance between samples that suits these frames.
int sketch_step(const Shot *shots, int count);

bool sketch_new(Sketch *sketch, const Shot *shot, int step, Error *error);

// The samples that holding the two sets together would save, less the cost of the error that it would add.
// `worth` is the squared error that one saved pixel pays for.
float sketch_gain(const Sketch *a, const Sketch *b, float worth);

// Makes `a` the sketch of both sets.
void sketch_merge(Sketch *a, const Sketch *b, float worth);

// A random projection: the distance between two prints estimates the distance between their frames.
void sketch_print(const Sketch *sketch, int32_t print[PRINT_SIZE]);

#endif
