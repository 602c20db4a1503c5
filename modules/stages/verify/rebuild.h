// A frame made again from pages and draws, the way the map's description says. It shares no pixel code
// with the stages that cut, pack and bleed, so that a fault of theirs cannot hide itself.
#ifndef STAGES_VERIFY_REBUILD_H
#define STAGES_VERIFY_REBUILD_H

#include "core/job.h"

// `pages` stands in for the job's own page images.
typedef struct {
  const Job *job;
  const Image *pages;
} Atlas;

// What each pixel of a rebuilt frame came from.
enum { MARK_DRAWN = 1, MARK_LOSSY = 2, MARK_EDGE = 4 };

typedef struct {
  Image image;
  uint8_t *marks;
} Rebuilt;

// Fails if two draws overlap. The result must be freed either way.
bool rebuild_frame(Atlas atlas, const Frame *frame, Rebuilt *rebuilt, Error *error);
void rebuilt_free(Rebuilt *rebuilt);

// Whether the border round a draw's piece holds what surrounds the draw inside the frame's cell.
bool rebuild_border_matches(Atlas atlas, const Frame *frame, const Draw *draw);

// Colour under alpha 0 does not count.
static inline bool pixels_look_alike(Pixel a, Pixel b) {
  return a == b || !pixel_alpha(a | b);
}

#endif
