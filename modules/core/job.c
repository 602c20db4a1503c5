#include "core/job.h"

#include <stdlib.h>

#include "core/limits.h"

bool job_add_piece(Job *job, int frame, Rect rect, Error *error) {
  if (job->piece_count >= LIMIT_PIECES)
    return fail(error, "there would be more than %d pieces; cut the frames more coarsely", LIMIT_PIECES);
  if (!memory_grow(&job->pieces, &job->piece_capacity, (size_t)job->piece_count + 1, sizeof(Piece), error))
    return false;
  job->pieces[job->piece_count++] = (Piece){.frame = frame, .rect = rect, .page = -1};
  return true;
}

bool job_add_page(Job *job, int width, int height, Error *error) {
  if (!memory_grow(&job->pages, &job->page_capacity, (size_t)job->page_count + 1, sizeof(Page), error))
    return false;
  Page page = {.border = job->border, .quality = -1};
  if (!image_new(&page.image, width, height, error)) return false;
  job->pages[job->page_count++] = page;
  return true;
}

bool job_drop_unused_pieces(Job *job, Error *error) {
  int *renumbered = memory_array((size_t)job->piece_count, sizeof *renumbered, error);
  if (!renumbered) return false;
  for (int f = 0; f < job->frame_count; f++)
    for (int d = 0; d < job->frames[f].draw_count; d++) renumbered[job->frames[f].draws[d].piece] = 1;
  int kept = 0;
  for (int p = 0; p < job->piece_count; p++) {
    if (!renumbered[p]) continue;
    renumbered[p] = kept;
    job->pieces[kept++] = job->pieces[p];
  }
  job->piece_count = kept;
  for (int f = 0; f < job->frame_count; f++)
    for (int d = 0; d < job->frames[f].draw_count; d++)
      job->frames[f].draws[d].piece = renumbered[job->frames[f].draws[d].piece];
  free(renumbered);
  return true;
}

void job_clear_pages(Job *job) {
  for (int p = 0; p < job->page_count; p++) {
    image_free(&job->pages[p].image);
    bytes_free(&job->pages[p].bytes);
  }
  job->page_count = 0;
}

void job_free(Job *job) {
  for (int f = 0; f < job->frame_count; f++) {
    free(job->frames[f].name);
    free(job->frames[f].draws);
    free(job->frames[f].cuts.items);
    image_free(&job->frames[f].image);
  }
  job_clear_pages(job);
  free(job->frames);
  free(job->pieces);
  free(job->pages);
  *job = (Job){0};
}

static Rect turned_at(Rect rect, int turn, int x, int y) {
  return turn & TURN_TRANSPOSE ? (Rect){x, y, rect.height, rect.width}
                               : (Rect){x, y, rect.width, rect.height};
}

Rect piece_stored(const Piece *piece) {
  return turned_at(piece->rect, piece->turn, piece->x, piece->y);
}

Rect draw_rect(const Job *job, const Draw *draw) {
  return turned_at(job->pieces[draw->piece].rect, draw->turn, draw->x, draw->y);
}
