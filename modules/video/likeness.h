// Thumbnails of a clip's frames, cut into tiles, so that frames can be compared place by place without being
// kept.
#ifndef VIDEO_LIKENESS_H
#define VIDEO_LIKENESS_H

#include "core/image.h"
#include "core/memory.h"

// Every pair of frames is compared, so time and memory grow with the square of this.
enum { LIKENESS_MOST_FRAMES = 3600 };

// A tile is about as large as a hand is on a figure that fills the picture.
enum { LIKENESS_MOST_TILES = 144, TILE_SIDE = 8, TILE_BYTES = TILE_SIDE * TILE_SIDE * 4 };

// Distances are mean differences, out of 255. A zeroed Likeness has no frames.
typedef struct {
  int count;
  int width, height; // of the first frame
  int columns, rows; // of tiles
  Bytes thumbnails;
  // From likeness_measure on:
  int moving[LIKENESS_MOST_TILES], moving_count; // the tiles that change by more than noise
  float *steps;     // for each frame and each tile, the distance to the next frame
  float *peaks;     // for each frame, the largest of those
  float *distances; // for each frame, to each one before it
} Likeness;

bool likeness_add(Likeness *likeness, const Image *const *images, int count, Error *error);

// After the last frame has been added. A second call does nothing.
bool likeness_measure(Likeness *likeness, Error *error);

// Drops the first frames and what was measured, so that more frames can be added.
void likeness_forget(Likeness *likeness, int count);

void likeness_free(Likeness *likeness);

// The part of the picture that moves; all of it, if none does.
Rect likeness_moving_part(const Likeness *likeness);

// Between one tile of two frames. The two clips have the same columns and rows.
float likeness_tile_distance(const Likeness *first, int a, const Likeness *second, int b, int tile);

static inline float likeness_step(const Likeness *likeness, int frame, int tile) {
  return frame < 0 || frame + 1 >= likeness->count ? 0 : likeness->steps[frame * LIKENESS_MOST_TILES + tile];
}

// The root mean square over the tiles that move, in which a change in one place counts for more than a faint
// one everywhere.
static inline float likeness_distance(const Likeness *likeness, int a, int b) {
  size_t later = (size_t)max_int(a, b);
  return a == b ? 0 : likeness->distances[later * (later - 1) / 2 + (size_t)min_int(a, b)];
}

#endif
