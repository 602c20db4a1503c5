#include <stdlib.h>

#include "core/limits.h"
#include "core/stage.h"
#include "core/threads.h"
#include "stages/dice/cuts.h"

typedef struct {
  double draws;
  int band, gap, cell, effort, share;
} Settings;

typedef struct {
  const Settings *settings;
  const Job *job;
  Rules rules;
  Rects *pieces; // one list a frame
  Stored stored;
} Dicing;

static bool cut_frame(void *context, int index, Error *error) {
  const Dicing *dicing = context;
  const Settings *settings = dicing->settings;
  const Frame *frame = &dicing->job->frames[index];
  Rects *pieces = &dicing->pieces[index];
  bool ok = true;
  for (int d = 0; ok && d < frame->draw_count && !frame->whole; d++) {
    Rect box = pixels_ink_box(&frame->image, drawn_part(dicing->job, frame, d));
    ok = settings->band > 0
             ? dice_bands(pieces, &frame->image, box, settings->band, settings->gap, dicing->rules, error)
             : dice_squares(pieces, &frame->image, box, settings->cell, dicing->rules, error);
  }
  if (!ok) error_prefix(error, frame->name);
  return ok;
}

static bool cut_frames(Dicing *dicing, Error *error) {
  const Settings *settings = dicing->settings;
  const Job *job = dicing->job;
  if (settings->band > 0 || settings->cell > 0)
    return threads_run(job->frame_count, cut_frame, dicing, error);
  // The slack lets a mean that was worked out as draws / frames give those draws back.
  int64_t draws = (int64_t)(settings->draws * job->frame_count + 1e-6);
  for (int f = 0; f < job->frame_count; f++)
    if (job->frames[f].whole) draws -= job->frames[f].draw_count;
  Goal goal = {draws < LIMIT_PIECES / 2 ? draws : LIMIT_PIECES / 2, settings->effort,
               settings->share < 0 ? MERGE_EQUAL : (Merge)settings->share, dicing->rules};
  return dice_search(dicing->pieces, job, goal, &dicing->stored, error);
}

static bool redraw_frame(Job *job, int index, Rects *pieces, Error *error) {
  Frame *frame = &job->frames[index];
  Draw *draws = memory_array((size_t)pieces->count, sizeof *draws, error);
  if (!draws) return false;
  free(frame->draws);
  frame->draws = draws;
  frame->draw_count = 0;
  rects_sort(pieces->items, pieces->count);
  for (int i = 0; i < pieces->count; i++) {
    if (!job_add_piece(job, index, pieces->items[i], error)) return false;
    draws[frame->draw_count++] = (Draw){job->piece_count - 1, pieces->items[i].x, pieces->items[i].y, 0};
  }
  return true;
}

static bool run_dice(Step *step, Job *job, Error *error) {
  // Where not even one pixel fits a page, cutting cannot help, and `pack` says so.
  int longest = job->max_size - 2 * job->border;
  Dicing dicing = {
      step->settings, job, {job->border, longest > 0 ? longest : LIMIT_SIDE, job->block << job->mipmaps}};
  dicing.pieces = memory_array((size_t)job->frame_count, sizeof(Rects), error);
  if (!dicing.pieces) return false;
  bool ok = cut_frames(&dicing, error);
  for (int f = 0; f < job->frame_count; f++) {
    ok = ok && (job->frames[f].whole || redraw_frame(job, f, &dicing.pieces[f], error));
    rects_free(&dicing.pieces[f]);
  }
  free(dicing.pieces);
  if (!ok || !job_drop_unused_pieces(job, error)) return false;
  // For the Lua half, and not for the report.
  step_count(step, 0, dicing.stored.before);
  step_count(step, 1, dicing.stored.after);
  return true;
}

const Stage stage_dice = {
    .name = "dice",
    .summary = "cut frames into pieces, so that clear pixels and what frames share take little room",
    .phase = PHASE_LAYOUT,
    .options =
        (const Option[]){
            {"draws", OPTION_NUMBER, offsetof(Settings, draws), "12", 1, LIMIT_PIECES, .group = "cuts",
             .help =
                 "search for the cuts that store the fewest pixels, with at most this many pieces a frame "
                 "on average"},
            {"band", OPTION_INTEGER, offsetof(Settings, band), NULL, 1, LIMIT_SIDE, .group = "cuts",
             .help = "cut into bands this tall instead"},
            {"gap", OPTION_INTEGER, offsetof(Settings, gap), "8", 0, LIMIT_SIDE, .with = "band",
             .help = "split a band where more than this many clear columns run together"},
            {"cell", OPTION_INTEGER, offsetof(Settings, cell), NULL, 1, LIMIT_SIDE, .group = "cuts",
             .help = "cut into squares this wide instead"},
            {"effort", OPTION_INTEGER, offsetof(Settings, effort), "3", 0, 9,
             .help = "how long `draws` searches; each step doubles the time"},
            {"share", OPTION_CHOICE, offsetof(Settings, share),
             .choices = (const char *const[]){"none", "equal", "mirrored", NULL}, .switchable = true,
             .help =
                 "which pieces `draws` may count on being stored once; by default what `dedupe` will merge"},
            {0}},
    .settings_size = sizeof(Settings),
    .changes = CHANGES_PIECES,
    .run = run_dice,
};
