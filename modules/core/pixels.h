// Bulk operations on pixels that several stages, and scripts, share.
#ifndef CORE_PIXELS_H
#define CORE_PIXELS_H

#include "core/image.h"

// A turn, as in the map: transpose, then mirror left to right, then top to bottom.
enum { TURN_MIRROR_X = 1, TURN_MIRROR_Y = 2, TURN_TRANSPOSE = 4, TURN_CW = 5, TURN_CCW = 6 };

// The one turn that does `first` and then `second`.
int turn_then(int first, int second);

// What lies beyond an image's edge.
typedef enum { EDGE_CLEAR, EDGE_EXTEND } Edge;

// Copies `from` of the source, turned, to (x, y) of the target, which the caller owns. `from` may reach
// beyond the source; what would land beyond the target is dropped. The two must not share pixels.
void pixels_copy(Image *target, int x, int y, const Image *source, Rect from, int turn, Edge edge);

// The box round the pixels of `within` that are not clear; all zero if there is none.
Rect pixels_ink_box(const Image *image, Rect within);

// The number of pixels that are not clear.
int64_t pixels_ink(const Image *image);

// Makes each pixel that is at most `floor` opaque (0, 0, 0, 0), and counts those that were visible.
// The buffer is copied only if something changes.
bool pixels_floor(Image *image, int floor, int64_t *cleared, Error *error);

// Hands the system the memory behind long runs of (0, 0, 0, 0), which read the same afterwards. No other
// thread may be writing to the image.
void pixels_release_clear(const Image *image);

// The summed difference in red, green and blue over a number of pixels.
typedef struct {
  int64_t sum, pixels;
} ColorError;

// Compares the pixels that are solid in both of two images of one size.
ColorError pixels_solid_error(const Image *before, const Image *after);

#endif
