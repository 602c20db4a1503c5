#include <stdlib.h>

#include "core/job_check.h"
#include "core/stage.h"
#include "core/threads.h"

typedef struct {
  int edge;
  bool color;
} Settings;

// Beyond this many pixels from the ink a colour is copied, not averaged: that compresses far better.
enum { BLENDED_RINGS = 2 };

// Colour spreading over a part of a page, ring by ring. `rings` has a margin that is never entered.
typedef struct {
  Image *page;
  Rect part;
  int stride;
  int *rings; // 0 until a pixel is reached; 1 for ink
  int *queue;
  int queued;
} Spread;

enum { MARGIN = -1 };

static Pixel *pixel_at(const Spread *spread, int place) {
  return image_row(spread->page, spread->part.y + place / spread->stride - 1) + spread->part.x +
         place % spread->stride - 1;
}

static int neighbour(const Spread *spread, int place, int direction) {
  static const int across[8] = {1, -1, 0, 0, 1, -1, 1, -1}, down[8] = {0, 0, 1, -1, 1, 1, -1, -1};
  return place + down[direction] * spread->stride + across[direction];
}

// The mean of the neighbours in earlier rings, those with ink weighted by their alpha.
static Pixel blend_inwards(const Spread *spread, int place) {
  int sums[3] = {0}, total = 0;
  for (int direction = 0; direction < 8; direction++) {
    int other = neighbour(spread, place, direction);
    if (spread->rings[other] <= 0 || spread->rings[other] >= spread->rings[place]) continue;
    Pixel pixel = *pixel_at(spread, other);
    int weight = max_int(pixel_alpha(pixel), 1);
    for (int c = 0; c < 3; c++) sums[c] += weight * pixel_channel(pixel, c);
    total += weight;
  }
  total = max_int(total, 1);
  return pixel_of((sums[0] + total / 2) / total, (sums[1] + total / 2) / total, (sums[2] + total / 2) / total,
                  0);
}

static void flood(Spread *spread) {
  for (int y = 0, place = 0; y < spread->part.height + 2; y++) {
    for (int x = 0; x < spread->stride; x++, place++) {
      if (x == 0 || y == 0 || x > spread->part.width || y > spread->part.height) {
        spread->rings[place] = MARGIN;
      } else if (pixel_alpha(*pixel_at(spread, place))) {
        spread->rings[place] = 1;
        spread->queue[spread->queued++] = place;
      }
    }
  }
  for (int next = 0; next < spread->queued; next++) {
    int from = spread->queue[next];
    for (int direction = 0; direction < 8; direction++) {
      int place = neighbour(spread, from, direction);
      if (spread->rings[place]) continue;
      spread->rings[place] = spread->rings[from] + 1;
      spread->queue[spread->queued++] = place;
      *pixel_at(spread, place) =
          spread->rings[from] <= BLENDED_RINGS ? blend_inwards(spread, place) : *pixel_at(spread, from);
    }
  }
}

static bool spread_color(Image *page, Rect part, Error *error) {
  size_t places = (size_t)(part.width + 2) * (size_t)(part.height + 2);
  int *memory = memory_array(2 * places, sizeof(int), error);
  if (!memory) return false;
  flood(&(Spread){page, part, part.width + 2, memory, memory + places});
  free(memory);
  return true;
}

// Only the border is written, so that what another stage did to the piece itself is there for verify.
static void fill_border(const Job *job, const Piece *piece, Edge edge) {
  Page *page = &job->pages[piece->page];
  Rect stored = piece_stored(piece), outer = rect_grown(stored, page->border);
  int border = page->border;
  Rect strips[4] = {{0, 0, outer.width, border},
                    {0, outer.height - border, outer.width, border},
                    {0, border, border, stored.height},
                    {outer.width - border, border, border, stored.height}};
  for (int s = 0; s < 4; s++) {
    Rect from = strips[s];
    if (piece->turn & TURN_MIRROR_X) from.x = outer.width - from.x - from.width;
    if (piece->turn & TURN_MIRROR_Y) from.y = outer.height - from.y - from.height;
    if (piece->turn & TURN_TRANSPOSE) from = (Rect){from.y, from.x, from.height, from.width};
    from.x += piece->rect.x - border;
    from.y += piece->rect.y - border;
    pixels_copy(&page->image, outer.x + strips[s].x, outer.y + strips[s].y, &job->frames[piece->frame].image,
                from, piece->turn, edge);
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
    Rect outer = rect_intersection(rect_grown(piece_stored(piece), page->border), image_rect(&page->image));
    fill_border(work->job, piece, (Edge)settings->edge);
    if (settings->color && !spread_color(&page->image, outer, error)) return false;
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
        (const Option[]){{"edge", OPTION_CHOICE, offsetof(Settings, edge), "clear",
                          .choices = (const char *const[]){"clear", "extend", NULL},
                          .help = "what lies beyond the cell: nothing, or for tiles its outermost pixels"},
                         {"color", OPTION_BOOLEAN, offsetof(Settings, color), "false",
                          .help = "spread colour under alpha 0, for engines that filter straight alpha"},
                         {0}},
    .settings_size = sizeof(Settings),
    .counters = {"border pixels"},
    .changes = CHANGES_PAGES,
    .run = bleed,
};
