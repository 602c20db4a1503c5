// Groups: the sets of frames that share pages with each other and with no other frame.
#ifndef STAGES_PACK_GROUPS_H
#define STAGES_PACK_GROUPS_H

#include "stages/pack/rooms.h"

typedef enum { GROUP_NONE = -1, GROUP_CLIP, GROUP_FOLDER } Grouping;

typedef struct {
  const int *frames; // in the job's order
  int frame_count;
  Slots slots; // owned
  Layout layout;
} Group;

typedef struct {
  Group *at; // in the order of their first frames
  int count;
  int *frames; // what the groups' lists point into
} Groups;

static inline bool stands_alone(const Frame *frame) {
  return frame->alone || frame->data;
}

// A frame that stands alone is a group by itself. Frames whose `families` differ are kept apart too.
bool groups_find(const Job *job, Grouping grouping, const int *families, Groups *groups, Error *error);

// Gives each group a slot for every piece that it draws. A piece that an earlier group holds is
// duplicated, so that a group can be drawn from its own pages.
bool groups_take_pieces(Job *job, Groups *groups, Error *error);

void groups_free(Groups *groups);

#endif
