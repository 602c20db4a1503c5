#include "stages/pack/palettes.h"

#include <stdlib.h>
#include <string.h>

#include "core/palette.h"
#include "core/threads.h"

enum {
  OPEN_FAMILIES = 64, // older ones take no more frames, which keeps the time linear
  PAGE_BYTES = 200,   // what a further page costs besides its file: its line in the map, and a request
};

static int colors_missing(const Palette *from, const Palette *wanted) {
  Palette joined = *from;
  for (int i = 0; i < wanted->count; i++)
    if (palette_add(&joined, wanted->colors[i]) < 0) return -1;
  return joined.count - from->count;
}

static void add_colors(Palette *to, const Palette *from) {
  for (int i = 0; i < from->count; i++) palette_add(to, from->colors[i]);
}

// Clear is always among them: it lies between the pieces.
static bool frame_colors(const Frame *frame, Palette *palette) {
  *palette = (Palette){0};
  palette_add(palette, 0);
  return palette_add_pixels(palette, &frame->image, image_rect(&frame->image));
}

// The frames from `first` on that are of one clip and fit one palette: 0 if the first has too many colours.
// They move as one, or a clip's first frame might join strangers and leave no room for the others.
static int find_run(const Job *job, const Group *group, int first, Palette *run) {
  const Frame *leader = &job->frames[group->frames[first]];
  if (!frame_colors(leader, run)) return 0;
  int end = first + 1;
  for (Palette next; end < group->frame_count; end++) {
    const Frame *frame = &job->frames[group->frames[end]];
    if (frame->clip != leader->clip || !frame_colors(frame, &next) || colors_missing(run, &next) < 0) break;
    add_colors(run, &next);
  }
  return end - first;
}

// Each run joins the open family that it adds the fewest colours to. `of` is by place in the group.
static int gather(const Job *job, const Group *group, Palette *open, int *of) {
  int count = 0;
  for (int first = 0, length = 0; first < group->frame_count; first += max_int(length, 1)) {
    Palette run;
    length = find_run(job, group, first, &run);
    if (!length) continue;
    int family = 0, fewest = PALETTE_COLORS;
    for (int f = count; f > max_int(count - OPEN_FAMILIES, 0); f--) {
      int missing = colors_missing(&open[f % OPEN_FAMILIES], &run);
      if (missing < 0 || missing >= fewest) continue;
      family = f;
      fewest = missing;
    }
    if (!family) {
      family = ++count;
      open[family % OPEN_FAMILIES] = (Palette){0};
    }
    add_colors(&open[family % OPEN_FAMILIES], &run);
    for (int i = first; i < first + length; i++) of[i] = family;
  }
  return count;
}

typedef struct {
  const Job *job;
  const Group *group;
  Rules rules;
  Encoding encoding;
  int *of, family_count;
  int64_t *bytes; // of each family on pages of its own; [0] is unused
} Trial;

// The pieces of one family; or for family 0, those of it and of every family under `least` bytes.
static bool collect(const Trial *trial, int family, int64_t least, Slots *slots, Error *error) {
  const Job *job = trial->job;
  bool *taken = memory_array((size_t)job->piece_count, sizeof *taken, error), done = taken != NULL;
  size_t capacity = 0;
  for (int i = 0; done && i < trial->group->frame_count; i++) {
    if (trial->of[i] != family && (family || trial->bytes[trial->of[i]] >= least)) continue;
    const Frame *frame = &job->frames[trial->group->frames[i]];
    done = memory_grow(&slots->at, &capacity, (size_t)slots->count + (size_t)frame->draw_count, sizeof(Slot),
                       error);
    for (int d = 0; done && d < frame->draw_count; d++) {
      int piece = frame->draws[d].piece;
      if (!taken[piece]) slots->at[slots->count++] = slot_of(job, piece);
      taken[piece] = true;
    }
  }
  free(taken);
  return done;
}

static bool weigh_page(const Trial *trial, Slots slots, int page, Size size, int64_t *bytes, Error *error) {
  const Job *job = trial->job;
  Image image = {0};
  Bytes file = {0};
  if (!image_new(&image, size.width, size.height, error)) return false;
  for (const Slot *slot = slots.at; slot < slots.at + slots.count; slot++) {
    const Piece *piece = &job->pieces[slot->piece];
    if (slot->page == page)
      pixels_copy(&image, slot->x, slot->y, &job->frames[piece->frame].image,
                  rect_grown(piece->rect, job->border), slot->turned ? TURN_CW : 0,
                  frame_edge(&job->frames[piece->frame], job->edge));
  }
  bool done = codec_encode(&image, trial->encoding, &file, error);
  *bytes += (int64_t)file.size + PAGE_BYTES;
  bytes_free(&file);
  image_free(&image);
  return done;
}

static bool weigh(const Trial *trial, int family, int64_t least, int64_t *bytes, Error *error) {
  Slots slots = {0};
  Layout layout = {0};
  Rules rules = trial->rules;
  bool done = collect(trial, family, least, &slots, error);
  rules.work = 20 * (int64_t)slots.count; // a rough layout weighs much the same
  done = done && (!slots.count || lay_pages(slots, rules, &layout, error));
  for (int p = 0; done && p < layout.count; p++)
    done = weigh_page(trial, slots, p, layout.pages[p], bytes, error);
  free(slots.at);
  free(layout.pages);
  return done;
}

static bool weigh_family(void *context, int index, Error *error) {
  const Trial *trial = context;
  return weigh(trial, index + 1, 0, &trial->bytes[index + 1], error);
}

// Small families may weigh less among the rest than with a palette and a file each. These are the sizes
// from which a family keeps its own pages, in the plans that are compared. The first keeps none.
static const int64_t least_bytes[] = {INT64_MAX, 8192, 2048, 0};
enum { PLANS = sizeof least_bytes / sizeof *least_bytes };

typedef struct {
  const Trial *trial;
  int64_t bytes[PLANS];
} Plans;

static bool weigh_plan(void *context, int index, Error *error) {
  Plans *plans = context;
  const Trial *trial = plans->trial;
  bool differs = index == 0;
  for (int f = 1; f <= trial->family_count; f++) {
    if (trial->bytes[f] < least_bytes[index]) continue;
    plans->bytes[index] += trial->bytes[f];
    differs = differs || trial->bytes[f] < least_bytes[index - 1];
  }
  if (differs) return weigh(trial, 0, least_bytes[index], &plans->bytes[index], error);
  plans->bytes[index] = INT64_MAX;
  return true;
}

static bool keep_what_pays(Trial *trial, int *families, Error *error) {
  bool several = false;
  for (int i = 0; i < trial->group->frame_count; i++) several = several || trial->of[i] != trial->of[0];
  if (!several) return true;
  Plans plans = {trial};
  if (!threads_run(trial->family_count, weigh_family, trial, error) ||
      !threads_run(PLANS, weigh_plan, &plans, error))
    return false;
  // More pages hold more waste, and a rough layout's weight is not exact, so a slight gain does not count.
  int best = 0;
  for (int p = 1; p < PLANS; p++)
    if (plans.bytes[p] < plans.bytes[best] - plans.bytes[best] / 100) best = p;
  for (int i = 0; i < trial->group->frame_count; i++)
    if (trial->bytes[trial->of[i]] >= least_bytes[best]) families[trial->group->frames[i]] = trial->of[i];
  return true;
}

bool palettes_find_families(const Job *job, const Group *group, Rules rules, Encoding encoding, int *families,
                            Error *error) {
  if (group->frame_count < 2) return true;
  Palette *open = memory_array(OPEN_FAMILIES, sizeof *open, error);
  Trial trial = {job,
                 group,
                 rules,
                 encoding,
                 memory_array((size_t)group->frame_count, sizeof(int), error),
                 .bytes = memory_array((size_t)group->frame_count + 1, sizeof(int64_t), error)};
  bool done = open && trial.of && trial.bytes;
  if (done) trial.family_count = gather(job, group, open, trial.of);
  done = done && keep_what_pays(&trial, families, error);
  free(open);
  free(trial.of);
  free(trial.bytes);
  return done;
}
