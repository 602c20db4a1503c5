#include <stdlib.h>

#include "core/job_check.h"
#include "core/spread.h"
#include "core/stage.h"
#include "core/threads.h"

typedef struct {
  int edge;
  bool color;
} Settings;

// Only what is round the piece is written, so that what another stage did to the piece is there for verify.
static void fill_border(const Job *job, const Piece *piece, Rect outer, Edge edge) {
  Rect stored = piece_stored(piece);
  int right = stored.x + stored.width, bottom = stored.y + stored.height;
  Rect strips[4] = {{outer.x, outer.y, outer.width, stored.y - outer.y},
                    {outer.x, bottom, outer.width, outer.y + outer.height - bottom},
                    {outer.x, stored.y, stored.x - outer.x, stored.height},
                    {right, stored.y, outer.x + outer.width - right, stored.height}};
  for (const Rect *strip = strips; strip < strips + 4; strip++) {
    Rect from = {strip->x - stored.x, strip->y - stored.y, strip->width, strip->height};
    if (piece->turn & TURN_MIRROR_X) from.x = stored.width - from.x - from.width;
    if (piece->turn & TURN_MIRROR_Y) from.y = stored.height - from.y - from.height;
    if (piece->turn & TURN_TRANSPOSE) from = (Rect){from.y, from.x, from.height, from.width};
    from.x += piece->rect.x;
    from.y += piece->rect.y;
    pixels_copy(&job->pages[piece->page].image, strip->x, strip->y, &job->frames[piece->frame].image, from,
                piece->turn, edge);
  }
}

// Nothing samples the rest of a block, so it repeats the nearest pixel: new colours would cost quality.
static void fill_blocks(const Page *page, Rect filled) {
  Rect room = rect_intersection(rect_on_grid(filled, page->block << page->mipmaps), image_rect(&page->image));
  for (int y = room.y; y < room.y + room.height; y++) {
    Pixel *row = image_row(&page->image, y);
    const Pixel *from = image_row(&page->image, clamp_int(y, filled.y, filled.y + filled.height - 1));
    for (int x = room.x; x < room.x + room.width; x++)
      row[x] = from[clamp_int(x, filled.x, filled.x + filled.width - 1)];
  }
}

typedef struct {
  Step *step;
  const Job *job;
  int *first, *next; // each page's pieces as a linked list, of indices plus one
} Work;

// One thread a page: the pieces that a Lua packer laid may overlap.
static bool bleed_page(void *context, int index, Error *error) {
  const Work *work = context;
  const Settings *settings = work->step->settings;
  Page *page = &work->job->pages[index];
  if (page->data) return true;
  if (!image_own(&page->image, error)) return false;
  page->bled = page->border > 0;
  for (int link = work->first[index]; link; link = work->next[link - 1]) {
    const Piece *piece = &work->job->pieces[link - 1];
    Rect outer = rect_on_grid(rect_grown(piece_stored(piece), page->border), 1 << page->mipmaps);
    outer = rect_intersection(outer, image_rect(&page->image));
    fill_border(work->job, piece, outer,
                frame_edge(&work->job->frames[piece->frame], (EdgeRule)settings->edge));
    if (settings->color && !spread_color(&page->image, outer, error)) return false;
    if (page->block > 1) fill_blocks(page, outer);
    step_count(work->step, 0,
               (int64_t)outer.width * outer.height - (int64_t)piece->rect.width * piece->rect.height);
  }
  return true;
}

static bool bleed(Step *step, Job *job, Error *error) {
  if (!job_check_packed(job, error)) return false;
  int *links = memory_array((size_t)job->page_count + (size_t)job->piece_count, sizeof(int), error);
  if (!links) return false;
  Work work = {step, job, links, links + job->page_count};
  for (int p = job->piece_count - 1; p >= 0; p--) {
    work.next[p] = work.first[job->pieces[p].page];
    work.first[job->pieces[p].page] = p + 1;
  }
  bool done = threads_run(job->page_count, bleed_page, &work, error);
  free(links);
  return done;
}

const Stage stage_bleed = {
    .name = "bleed",
    .summary = "fill each border with the pixels that really surround its piece",
    .phase = PHASE_LAYOUT,
    .options =
        (const Option[]){{"edge", OPTION_CHOICE, offsetof(Settings, edge), "auto",
                          .choices = (const char *const[]){"clear", "extend", "auto", NULL},
                          .help = "what lies beyond the cell: nothing, or its outermost pixels; auto extends "
                                  "tiles and nine-slices"},
                         {"color", OPTION_BOOLEAN, offsetof(Settings, color),
                          .help = "spread colour under alpha 0, for engines that filter straight alpha; by "
                                  "default if an export or mipmaps need it"},
                         {0}},
    .settings_size = sizeof(Settings),
    .counters = {"border pixels"},
    .changes = CHANGES_PAGES,
    .run = bleed,
};
