#include "stages/pack/groups.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *key; // not ended at `length`
  int length;      // -1 for a frame that is alone
  int frame, family;
  int leader; // the first frame with that key
  int clip;
} Member;

static Member member_of(const Job *job, int index, Grouping grouping) {
  const Frame *frame = &job->frames[index];
  if (stands_alone(frame)) return (Member){"", -1, index};
  if (grouping == GROUP_CLIP) return (Member){"", 0, index, .clip = frame->clip};
  const char *slash = grouping == GROUP_FOLDER ? strrchr(frame->name, '/') : NULL;
  return (Member){frame->name, slash ? (int)(slash - frame->name) : 0, index};
}

static int compare_keys(const Member *a, const Member *b) {
  if (a->family != b->family) return a->family - b->family;
  if (a->clip != b->clip) return a->clip - b->clip;
  if (a->length != b->length) return a->length - b->length;
  return a->length < 0 ? a->frame - b->frame : memcmp(a->key, b->key, (size_t)a->length);
}

static int by_key(const void *a, const void *b) {
  int order = compare_keys(a, b);
  return order ? order : ((const Member *)a)->frame - ((const Member *)b)->frame;
}

static int by_leader(const void *a, const void *b) {
  const Member *p = a, *q = b;
  return p->leader != q->leader ? p->leader - q->leader : p->frame - q->frame;
}

bool groups_find(const Job *job, Grouping grouping, const int *families, Groups *groups, Error *error) {
  size_t count = (size_t)job->frame_count;
  Member *members = memory_array(count, sizeof *members, error);
  *groups = (Groups){memory_array(count, sizeof(Group), error), 0, memory_array(count, sizeof(int), error)};
  if (!members || !groups->at || !groups->frames) {
    free(members);
    return false;
  }
  for (int f = 0; f < job->frame_count; f++) {
    members[f] = member_of(job, f, grouping);
    members[f].family = families[f];
  }
  qsort(members, count, sizeof *members, by_key);
  for (size_t i = 0; i < count; i++)
    members[i].leader =
        i && !compare_keys(&members[i - 1], &members[i]) ? members[i - 1].leader : members[i].frame;
  qsort(members, count, sizeof *members, by_leader);
  for (size_t i = 0; i < count; i++) {
    if (members[i].leader == members[i].frame) groups->at[groups->count++].frames = groups->frames + i;
    groups->frames[i] = members[i].frame;
    groups->at[groups->count - 1].frame_count++;
  }
  free(members);
  return true;
}

// The last group that drew a piece, and the piece that stands for it there.
typedef struct {
  const Group *group;
  int piece;
} Claim;

static bool take_piece(Job *job, Group *group, Claim *claim, int index, Error *error) {
  Piece piece = job->pieces[index];
  if (claim->group) {
    index = job->piece_count;
    if (!job_add_piece(job, piece.frame, piece.rect, error)) return false;
  }
  *claim = (Claim){group, index};
  group->slots.at[group->slots.count++] = slot_of(job, index);
  return true;
}

static bool take_pieces(Job *job, Group *group, Claim *claims, Error *error) {
  size_t draws = 0;
  for (int i = 0; i < group->frame_count; i++) draws += (size_t)job->frames[group->frames[i]].draw_count;
  group->slots.at = memory_array(draws, sizeof(Slot), error);
  if (!group->slots.at) return false;
  for (int i = 0; i < group->frame_count; i++) {
    Frame *frame = &job->frames[group->frames[i]];
    for (int d = 0; d < frame->draw_count; d++) {
      Draw *draw = &frame->draws[d];
      Claim *claim = &claims[draw->piece];
      if (claim->group != group && !take_piece(job, group, claim, draw->piece, error)) return false;
      draw->piece = claim->piece;
    }
  }
  return true;
}

bool groups_take_pieces(Job *job, Groups *groups, Error *error) {
  Claim *claims = memory_array((size_t)job->piece_count, sizeof *claims, error);
  bool done = claims != NULL;
  for (int g = 0; done && g < groups->count; g++) done = take_pieces(job, &groups->at[g], claims, error);
  free(claims);
  return done;
}

void groups_free(Groups *groups) {
  for (int g = 0; g < groups->count; g++) {
    free(groups->at[g].slots.at);
    free(groups->at[g].layout.pages);
  }
  free(groups->at);
  free(groups->frames);
  *groups = (Groups){0};
}
