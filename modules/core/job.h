// A job as native stages see it. Indices count from 0, and the binding has checked every one of them,
// and every rectangle, before a stage runs. The job owns all that it points to.
#ifndef CORE_JOB_H
#define CORE_JOB_H

#include "core/image.h"
#include "core/memory.h"
#include "core/pixels.h"

typedef struct Format Format; // see codec/format.h

// A piece's pixels, as they lie in its own frame, turned by `turn` and put at (x, y) of the cell.
typedef struct {
  int piece, x, y, turn;
} Draw;

typedef struct Frame Frame;
struct Frame {
  char *name;
  Image image;          // the whole cell
  bool data;            // its channels are data, which no stage alters; implies `alone`
  bool alone;           // stored on a page of exactly its own size; implies `whole`
  bool whole;           // never trimmed, diced, shared or turned
  bool tile;            // others will touch it; known from the first layout step on
  const Format *format; // of that page, if the frame asks for one
  int quality;          // likewise; -1 if it does not
  Pixel backdrop;       // the solid shade that `key` removed, or 0

  // From the first layout step on, which starts each frame with ink as one piece of the whole cell.
  // There, and unless a script has written since, a pixel with alpha 0 is 0 (data frames apart).
  Rect box;
  Draw *draws;
  int draw_count;
  Rects cuts; // where `dice` should try cutting it first; a hint, which nothing has checked

  // What the step is told about it.
  int clip;          // the same number for the frames of one clip; 0 for a frame in none
  int position;      // in that clip, from 0, for a stage with a window
  const Frame *near; // see frame_neighbour
  int window;
};

typedef enum { EDGES_CLEAR, EDGES_EXTEND, EDGES_AUTO } EdgeRule;

static inline Edge frame_edge(const Frame *frame, EdgeRule rule) {
  return rule == EDGES_EXTEND || (rule == EDGES_AUTO && frame->tile) ? EDGE_EXTEND : EDGE_CLEAR;
}

// For a stage with a window: the frame of the same clip that many places on, as it was before this step.
// NULL beyond the window and beyond the clip's ends.
static inline const Frame *frame_neighbour(const Frame *frame, int offset) {
  bool within = frame->near && offset >= -frame->window && offset <= frame->window;
  return within && frame->near[offset].image.pixels ? &frame->near[offset] : NULL;
}

// A view of a frame, and from `pack` on its place on a page.
typedef struct {
  int frame;
  Rect rect; // in that frame's cell, never empty
  int page;  // -1 until it is packed
  int x, y;  // its corner on the page, inside the border
  int turn;  // applied to its pixels to store them
} Piece;

typedef struct {
  Image image;
  int border;
  int block, mipmaps; // that its pieces were placed for; 0 for none
  bool bled, data;
  const Format *format; // if set before `encode`, it overrides that stage's
  int quality;          // likewise; -1 for lossless
  Bytes bytes;          // the encoded file
} Page;

typedef struct {
  Frame *frames;
  Piece *pieces;
  Page *pages;
  int frame_count, piece_count, page_count;
  size_t piece_capacity, page_capacity;
  int border;
  int block;     // no square of this side on a page may hold two pieces; at least 1
  int mipmaps;   // nor may a texel of this many mip levels
  EdgeRule edge; // what `bleed` will take to lie beyond a cell
  int max_size;  // the longest side of a piece with its border that fits a page, or 0 if that is not known
} Job;

// Appends an unpacked piece; its index is the count before the call.
bool job_add_piece(Job *job, int frame, Rect rect, Error *error);

// Appends a clear page with the job's border.
bool job_add_page(Job *job, int width, int height, Error *error);

// Drops the pieces that no draw uses, and renumbers the draws.
bool job_drop_unused_pieces(Job *job, Error *error);

void job_clear_pages(Job *job);
void job_free(Job *job);

// Where a packed piece lies on its page, without its border.
Rect piece_stored(const Piece *piece);

// What a draw covers of its frame's cell.
Rect draw_rect(const Job *job, const Draw *draw);

#endif
