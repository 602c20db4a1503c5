// Makes the parts of frames that differ by no more than noise equal byte for byte.
#ifndef HOLD_HOLD_H
#define HOLD_HOLD_H

#include "core/image.h"

typedef struct {
  int tolerance; // the most that a channel of a premultiplied pixel may change
  double draws;  // the pieces that a frame may be cut into, on average
  int border;    // round each piece, which must be equal too
  int block;     // on a page, each side of a piece with its border is padded to a multiple of this
} HoldSettings;

// One frame. The frames of a clip stand together, in playing order.
typedef struct {
  Image image; // replaced if a part of it is held
  int clip;    // 0 for frames that have nothing to do with each other
  Rects cuts;  // given back: rectangles that cover its ink, and among them the held parts
} HoldFrame;

typedef struct {
  int64_t ink, saving;       // the visible pixels of all frames, and those of them that need not be stored
  double error, worst_error; // the mean square for a premultiplied channel of a visible pixel, and that of
                             // the worst frame
  int clean;                 // the frames that were left alone because they have no noise
} HoldResult;

bool hold_frames(HoldFrame *frames, int count, HoldSettings settings, HoldResult *result, Error *error);

#endif
