// Keys a stream of frames. Each gets a draft as soon as it comes into the window, by its own evidence. When
// its turn comes, the clip answers its questions, and it is keyed again only if an answer has changed.
#ifndef KEY_DRAFTS_H
#define KEY_DRAFTS_H

#include "stages/key/picture.h"

enum { DRAFTS_AHEAD = 4 }; // frames

typedef struct Draft Draft;
struct Draft {
  Scene scene; // with no shade, the rest is empty
  Keyed keyed;
  Questions questions;

  int clip, position;
  const Frame *frame; // only until `drafts_prepare` returns
  Scene opening;      // of the clip's first frame that has a backdrop
  bool stale, done;
  Draft *before, *after; // in the clip
};

typedef struct {
  Draft **items;
  size_t count, capacity;
} DraftList;

typedef struct {
  const KeySettings *settings;
  DraftList batch; // one for each frame of the last batch; NULL for a data frame
  DraftList ahead; // for each unfinished clip, the draft of its next frame
  DraftList all;   // owns them
} Drafts;

// Leaves the final draft of each frame in `batch`.
bool drafts_prepare(Drafts *drafts, const Frame *frames, int count, Error *error);

void drafts_free(Drafts *drafts);

#endif
