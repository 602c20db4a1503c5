#include "core/stage.h"
#include "core/threads.h"

static bool find_box(void *context, int index, Error *error) {
  (void)error;
  Frame *frame = &((Job *)context)->frames[index];
  if (!frame->whole) frame->box = pixels_ink_box(&frame->image, frame->box);
  return true;
}

static bool trim(Step *step, Job *job, Error *error) {
  if (!threads_run(job->frame_count, find_box, job, error)) return false;
  for (int f = 0; f < job->frame_count; f++) {
    Frame *frame = &job->frames[f];
    if (frame->whole || !frame->draw_count) continue;
    step_count(step, 0, (int64_t)image_area(&frame->image) - (int64_t)frame->box.width * frame->box.height);
    frame->draw_count = !rect_empty(frame->box);
    frame->draws[0] = (Draw){job->piece_count, frame->box.x, frame->box.y, 0};
    if (frame->draw_count && !job_add_piece(job, f, frame->box, error)) return false;
  }
  return job_drop_unused_pieces(job, error);
}

const Stage stage_trim = {
    .name = "trim",
    .summary = "cut each frame to the box round its ink, keeping its place in the cell",
    .phase = PHASE_LAYOUT,
    .counters = {"clear pixels cut"},
    .changes = CHANGES_PIECES,
    .run = trim,
};
