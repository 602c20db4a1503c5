// The stage: sorts the pieces into groups, has each group laid out, and makes the pages.
#include <stdlib.h>

#include "core/limits.h"
#include "core/threads.h"
#include "stages/pack/grid.h"
#include "stages/pack/palettes.h"

enum { ROTATE_NONE, ROTATE_CW, ROTATE_CCW };
enum { PALETTES_NONE };
enum { LAYOUT_TIGHT, LAYOUT_GRID };

typedef struct {
  int max_size, rotate, group, palettes, layout, columns, effort, mipmaps;
  bool power_of_two, split;
} Settings;

typedef struct {
  const Settings *settings;
  Job *job;
  Groups groups;
  Rules rules;   // whose max_size is a power of two if the pages' sides must be
  int *families; // of each frame: see palettes.h
} Packing;

// Makes a part of the frame its one piece, which no other frame draws.
static bool make_own_piece(Job *job, int index, Rect rect, Error *error) {
  Frame *frame = &job->frames[index];
  frame->box = rect;
  frame->draws[0] = (Draw){job->piece_count, rect.x, rect.y};
  frame->draw_count = 1;
  return job_add_piece(job, index, rect, error);
}

static bool settle_pieces(Job *job, const Settings *settings, Error *error) {
  for (int f = 0; f < job->frame_count; f++) {
    const Frame *frame = &job->frames[f];
    if (!frame->draw_count || (!stands_alone(frame) && settings->layout != LAYOUT_GRID)) continue;
    Rect rect = stands_alone(frame) || rect_empty(frame->box) ? image_rect(&frame->image) : frame->box;
    if (!make_own_piece(job, f, rect, error)) return false;
  }
  return rooms_split_by_phase(job, error) && job_drop_unused_pieces(job, error);
}

static bool check_size(const Packing *packing, const Frame *frame, Slot slot, Error *error) {
  int limit = packing->rules.max_size;
  if (max_int(slot.width, slot.height) <= limit) return true;
  bool diced = frame->draw_count > 1;
  return fail(error,
              "%sframe \"%s\" is %dx%d with its border, over the limit of %d a side%s; raise max_size, %s, "
              "or scale the frames down",
              diced ? "a piece of " : "", frame->name, slot.width, slot.height, limit,
              limit < packing->settings->max_size ? " (the largest power of two within max_size)" : "",
              diced ? "dice more finely" : "cut it up with atlas.dice {}");
}

static bool check_sizes(const Packing *packing, Error *error) {
  const Job *job = packing->job;
  for (int f = 0; f < job->frame_count; f++) {
    const Frame *frame = &job->frames[f];
    for (int d = 0; d < frame->draw_count && !stands_alone(frame); d++)
      if (!check_size(packing, frame, slot_of(job, frame->draws[d].piece), error)) return false;
  }
  return true;
}

// Groups share most of the work by their numbers of pieces, and each has a little of its own, as small ones
// waste the most. A handful of pieces has few layouts to try.
static int64_t work_for(const Packing *packing, const Group *group) {
  int64_t count = group->slots.count, plenty = 20 * count * count;
  int64_t work = 22000 * count / packing->job->piece_count + 4 * count + 50 * (count < 40 ? count : 40);
  return (work < plenty ? work : plenty) << packing->settings->effort;
}

static bool lay_group(void *context, int index, Error *error) {
  const Packing *packing = context;
  const Settings *settings = packing->settings;
  Group *group = &packing->groups.at[index];
  if (!group->slots.count) return true;
  const Frame *first = &packing->job->frames[group->frames[0]];
  if (stands_alone(first))
    return layout_add_page(&group->layout, group->slots, (Size){first->image.width, first->image.height},
                           error);
  if (settings->layout == LAYOUT_GRID)
    return lay_grid_pages(packing->job, group, settings->columns, packing->rules.max_size, error);
  Rules rules = packing->rules;
  rules.work = work_for(packing, group);
  for (int i = 0; i < group->frame_count; i++) rules.rotate &= !packing->job->frames[group->frames[i]].whole;
  return lay_pages(group->slots, rules, &group->layout, error);
}

static bool add_pages(const Packing *packing, const Group *group, Error *error) {
  Job *job = packing->job;
  const Frame *first = &job->frames[group->frames[0]];
  int first_page = job->page_count;
  for (int p = 0; p < group->layout.count; p++) {
    Size size = group->layout.pages[p];
    if (packing->settings->power_of_two && !stands_alone(first))
      size = (Size){power_above(size.width), power_above(size.height)};
    if (!job_add_page(job, size.width, size.height, error)) return false;
    Page *page = &job->pages[first_page + p];
    page->block = job->block;
    if (stands_alone(first))
      *page = (Page){page->image, .data = first->data, .format = first->format, .quality = first->quality};
    page->mipmaps = page->data ? 0 : job->mipmaps;
  }
  for (const Slot *slot = group->slots.at; slot < group->slots.at + group->slots.count; slot++) {
    Piece *piece = &job->pieces[slot->piece];
    piece->page = first_page + slot->page;
    piece->turn = !slot->turned ? 0 : packing->settings->rotate == ROTATE_CCW ? TURN_CCW : TURN_CW;
    int border = job->pages[piece->page].border;
    bool has_room = !stands_alone(first) && packing->settings->layout != LAYOUT_GRID;
    Rect place = has_room ? rooms_place(job, slot->piece, piece->turn) : (Rect){border, border};
    piece->x = slot->x + place.x;
    piece->y = slot->y + place.y;
  }
  return true;
}

enum { PIECES_A_TASK = 64 };

static bool copy_pieces(void *context, int index, Error *error) {
  (void)error;
  Job *job = context;
  for (int p = index * PIECES_A_TASK; p < min_int((index + 1) * PIECES_A_TASK, job->piece_count); p++) {
    const Piece *piece = &job->pieces[p];
    pixels_copy(&job->pages[piece->page].image, piece->x, piece->y, &job->frames[piece->frame].image,
                piece->rect, piece->turn, EDGE_CLEAR);
  }
  return true;
}

static bool find_families(void *context, int index, Error *error) {
  enum { TRIAL_EFFORT = 1 };
  const Packing *packing = context;
  const Format *format = format_named(palette_format_names[packing->settings->palettes]);
  return palettes_find_families(packing->job, &packing->groups.at[index], packing->rules,
                                (Encoding){format, -1, TRIAL_EFFORT}, packing->families, error);
}

static bool find_groups(Packing *packing, Error *error) {
  Grouping grouping = (Grouping)packing->settings->group;
  if (!groups_find(packing->job, grouping, packing->families, &packing->groups, error)) return false;
  if (packing->settings->palettes == PALETTES_NONE) return true;
  if (!threads_run(packing->groups.count, find_families, packing, error)) return false;
  groups_free(&packing->groups);
  return groups_find(packing->job, grouping, packing->families, &packing->groups, error);
}

static bool pack_groups(Packing *packing, Error *error) {
  Job *job = packing->job;
  if (!groups_take_pieces(job, &packing->groups, error) ||
      !threads_run(packing->groups.count, lay_group, packing, error))
    return false;
  for (int g = 0; g < packing->groups.count; g++)
    if (!add_pages(packing, &packing->groups.at[g], error)) return false;
  return threads_run((job->piece_count + PIECES_A_TASK - 1) / PIECES_A_TASK, copy_pieces, job, error);
}

static bool pack(Step *step, Job *job, Error *error) {
  const Settings *settings = step->settings;
  Packing packing = {settings, job,
                     .rules = {settings->max_size, settings->rotate > ROTATE_NONE, settings->power_of_two,
                               settings->split, rooms_grid(job)},
                     .families = memory_array((size_t)job->frame_count, sizeof(int), error)};
  if (settings->power_of_two) packing.rules.max_size = power_above(settings->max_size + 1) / 2;
  job_clear_pages(job);
  bool done = packing.families && settle_pieces(job, settings, error) &&
              (settings->layout == LAYOUT_GRID || check_sizes(&packing, error)) &&
              find_groups(&packing, error) && pack_groups(&packing, error);
  groups_free(&packing.groups);
  free(packing.families);
  step_count(step, 0, job->page_count);
  return done;
}

const Stage stage_pack = {
    .name = "pack",
    .summary = "lay the pieces, borders included, on as few pixels as can be found",
    .phase = PHASE_LAYOUT,
    .options =
        (const Option[]){
            {"max_size", OPTION_INTEGER, offsetof(Settings, max_size), "2048", 1, 16384,
             .help = "the longest side of a page; what does not fit goes on further pages"},
            {"power_of_two", OPTION_BOOLEAN, offsetof(Settings, power_of_two), "false",
             .help = "make each side of a page a power of two"},
            {"split", OPTION_BOOLEAN, offsetof(Settings, split), "true",
             .help = "with power_of_two, let a page become two or three smaller ones that hold fewer pixels"},
            {"rotate", OPTION_CHOICE, offsetof(Settings, rotate), "false",
             .choices = (const char *const[]){"none", "cw", "ccw", NULL}, .switchable = true,
             .help = "let pieces be stored a quarter turn clockwise (\"cw\" or true) or counter-clockwise"},
            {"group", OPTION_CHOICE, offsetof(Settings, group),
             .choices = (const char *const[]){"clip", "folder", NULL},
             .help = "keep each clip, or each folder, on pages of its own"},
            {"palettes", OPTION_CHOICE, offsetof(Settings, palettes), "false",
             .choices = palette_format_names, .switchable = true,
             .help = "true gives frames that share 256 colours pages of their own, where that shrinks the "
                     "files; a format says what to weigh them in if the pipeline lists no encode"},
            {"layout", OPTION_CHOICE, offsetof(Settings, layout), "tight",
             .choices = (const char *const[]){"tight", "grid", NULL},
             .help = "\"grid\" gives the frames equal cells in their order, to be found by index alone"},
            {"columns", OPTION_INTEGER, offsetof(Settings, columns), NULL, 1, 16384,
             .help = "the cells in a row of the grid; by default one strip, if that fits max_size"},
            {"mipmaps", OPTION_INTEGER, offsetof(Settings, mipmaps), "0", 0, LIMIT_MIPMAPS,
             .help = "place and pad pieces so that this many mip levels neither mix them nor shimmer"},
            {"effort", OPTION_INTEGER, offsetof(Settings, effort), "3", 0, 9,
             .help = "how long to search for a smaller layout; each step doubles the time"},
            {0}},
    .settings_size = sizeof(Settings),
    .counters = {"pages"},
    .changes = CHANGES_PIECES | CHANGES_PAGES,
    .run = pack,
};
