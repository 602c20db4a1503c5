// The grid layout: equal cells in the frames' order, so that a frame is found by its index alone.
#ifndef STAGES_PACK_GRID_H
#define STAGES_PACK_GRID_H

#include "stages/pack/groups.h"

// Each frame of the group has at most one draw, of a piece of its own. `columns` may be -1.
bool lay_grid_pages(const Job *job, Group *group, int columns, int max_size, Error *error);

#endif
