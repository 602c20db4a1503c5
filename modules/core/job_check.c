#include "core/job_check.h"

#define REMEDY "; correct the stage that changed the layout"
#define RECT "%dx%d at (%d, %d)"
#define RECT_PARTS(rect) (rect).width, (rect).height, (rect).x, (rect).y

static bool check_view(const Job *job, int index, Error *error) {
  const Piece *piece = &job->pieces[index];
  if (piece->frame < 0 || piece->frame >= job->frame_count)
    return fail_check(error, "piece %d is cut from frame %d, but there are %d frames" REMEDY, index + 1,
                      piece->frame + 1, job->frame_count);
  const Frame *frame = &job->frames[piece->frame];
  if (!rect_contains(image_rect(&frame->image), piece->rect))
    return fail_check(error, "%s: piece %d, " RECT ", leaves the %dx%d cell" REMEDY, frame->name, index + 1,
                      RECT_PARTS(piece->rect), frame->image.width, frame->image.height);
  return true;
}

static bool check_place(const Job *job, int index, Error *error) {
  const Piece *piece = &job->pieces[index];
  if (rect_empty(piece->rect)) return fail_check(error, "piece %d is empty" REMEDY, index + 1);
  if (piece->page < 0) return true;
  if (piece->page >= job->page_count)
    return fail_check(error, "piece %d lies on page %d, but there are %d pages" REMEDY, index + 1,
                      piece->page + 1, job->page_count);
  const Image *page = &job->pages[piece->page].image;
  Rect stored = piece_stored(piece);
  if (!rect_contains(image_rect(page), stored))
    return fail_check(error, "piece %d, " RECT ", leaves its %dx%d page" REMEDY, index + 1,
                      RECT_PARTS(stored), page->width, page->height);
  return true;
}

static bool check_frame(const Job *job, const Frame *frame, Error *error) {
  if (!rect_contains(image_rect(&frame->image), frame->box))
    return fail_check(error, "%s: its box, " RECT ", leaves the %dx%d cell" REMEDY, frame->name,
                      RECT_PARTS(frame->box), frame->image.width, frame->image.height);
  for (int d = 0; d < frame->draw_count; d++) {
    const Draw *draw = &frame->draws[d];
    if (draw->piece < 0 || draw->piece >= job->piece_count)
      return fail_check(error, "%s: draw %d is of piece %d, but there are %d pieces" REMEDY, frame->name,
                        d + 1, draw->piece + 1, job->piece_count);
    Rect covered = draw_rect(job, draw);
    if (!rect_contains(frame->box, covered))
      return fail_check(error, "%s: draw %d, " RECT ", leaves the frame's box, " RECT REMEDY, frame->name,
                        d + 1, RECT_PARTS(covered), RECT_PARTS(frame->box));
  }
  return true;
}

bool job_check(const Job *job, bool from_map, Error *error) {
  for (int p = 0; p < job->piece_count; p++)
    if (!check_place(job, p, error) || !(from_map || check_view(job, p, error))) return false;
  for (int f = 0; f < job->frame_count; f++)
    if (!check_frame(job, &job->frames[f], error)) return false;
  return true;
}

bool job_check_packed(const Job *job, Error *error) {
  for (int p = 0; p < job->piece_count; p++)
    if (job->pieces[p].page < 0)
      return fail(error,
                  "piece %d lies on no page; put atlas.pack {} after trim and dice, and before this step",
                  p + 1);
  return true;
}
