// A piece's room: the piece, its border, and the padding that blocks and mipmaps need.
#ifndef STAGES_PACK_ROOMS_H
#define STAGES_PACK_ROOMS_H

#include "stages/pack/layout.h"

// Every room's corners lie on a grid of this many pixels: whole blocks at every mip level.
static inline int rooms_grid(const Job *job) {
  return job->block << job->mipmaps;
}

Slot slot_of(const Job *job, int piece);

// Where a piece that is stored with that turn lies in its room.
Rect rooms_place(const Job *job, int piece, int turn);

// A mip level averages squares of the page, which must be the same squares of the cell for every draw. So a
// piece that is drawn at other offsets within those squares is stored once for each offset.
bool rooms_split_by_phase(Job *job, Error *error);

#endif
