#include "stages/pack/rooms.h"

#include <stdlib.h>

static int phase(const Job *job, int place) {
  return (int)((unsigned)place % (1U << job->mipmaps));
}

// Upright. The padding before the border puts the cell's corner on the corner of a texel.
static Rect place_in_room(const Job *job, int piece) {
  Rect rect = job->pieces[piece].rect;
  rect.x = job->border + phase(job, rect.x - job->border);
  rect.y = job->border + phase(job, rect.y - job->border);
  return rect;
}

Slot slot_of(const Job *job, int piece) {
  Rect room = rect_on_grid(rect_grown(place_in_room(job, piece), job->border), rooms_grid(job));
  return (Slot){piece, room.width, room.height};
}

Rect rooms_place(const Job *job, int piece, int turn) {
  Rect rect = place_in_room(job, piece);
  Slot room = slot_of(job, piece);
  if (turn & TURN_TRANSPOSE) {
    rect = (Rect){rect.y, rect.x, rect.height, rect.width};
    room = (Slot){piece, room.height, room.width};
  }
  if (turn & TURN_MIRROR_X) rect.x = room.width - rect.x - rect.width;
  if (turn & TURN_MIRROR_Y) rect.y = room.height - rect.y - rect.height;
  return rect;
}

static bool is_in_phase(const Job *job, const Draw *draw) {
  Rect to = draw_rect(job, draw), from = job->pieces[draw->piece].rect;
  int x = draw->turn & TURN_MIRROR_X ? -to.x - to.width : to.x;
  int y = draw->turn & TURN_MIRROR_Y ? -to.y - to.height : to.y;
  bool transposed = draw->turn & TURN_TRANSPOSE;
  return !phase(job, (transposed ? y : x) - from.x) && !phase(job, (transposed ? x : y) - from.y);
}

// A piece that replaces another one in the draws with this turn. Links are indices plus one.
typedef struct {
  int piece, turn, next;
} Copy;

typedef struct {
  int *first; // for each piece that there was
  Copy *copies;
  int count;
  size_t capacity;
} Copies;

static bool redirect(Job *job, Copies *known, int frame, Draw *draw, Error *error) {
  int link = known->first[draw->piece];
  for (; link; link = known->copies[link - 1].next) {
    const Copy *copy = &known->copies[link - 1];
    if (copy->turn == draw->turn && is_in_phase(job, &(Draw){copy->piece, draw->x, draw->y})) break;
  }
  if (!link) {
    if (!memory_grow(&known->copies, &known->capacity, (size_t)known->count + 1, sizeof(Copy), error) ||
        !job_add_piece(job, frame, draw_rect(job, draw), error))
      return false;
    known->copies[known->count++] = (Copy){job->piece_count - 1, draw->turn, known->first[draw->piece]};
    link = known->first[draw->piece] = known->count;
  }
  *draw = (Draw){known->copies[link - 1].piece, draw->x, draw->y};
  return true;
}

bool rooms_split_by_phase(Job *job, Error *error) {
  if (!job->mipmaps) return true;
  Copies known = {memory_array((size_t)job->piece_count, sizeof(int), error)};
  bool done = known.first && memory_grow(&known.copies, &known.capacity, 1, sizeof(Copy), error);
  for (int f = 0; done && f < job->frame_count; f++) {
    const Frame *frame = &job->frames[f];
    for (Draw *draw = frame->draws; done && draw < frame->draws + frame->draw_count; draw++)
      done = is_in_phase(job, draw) || redirect(job, &known, f, draw, error);
  }
  free(known.first);
  free(known.copies);
  return done;
}
