#include "cells/recover.h"

#include <math.h>
#include <stdlib.h>

#include "cells/colors.h"
#include "cells/sample.h"
#include "core/memory.h"
#include "core/threads.h"

// The pitch is measured in so many frames, and a picture has at least so many cells along its longer side.
enum { MEASURED_FRAMES = 24, LEAST_CELLS = 4 };
// In pixels: smaller blurred cells have no pixel of their own colour.
#define LEAST_BLURRED_PITCH 2.5
// The edges of large, soft cells are too gentle to show from one pixel to the next; a second try looks this
// far.
enum { WIDE_SPAN = 4 };
// The true pitch may differ from a given one by this factor.
#define ROUGHLY 1.04
// An exact cell may be narrower than the pitch by a pixel of rounding, and by this factor.
#define NARROWEST 1.2

// Pitches that differ by less than this factor are measurements of one.
#define SAME_PITCH 1.03
// Beyond this misfit so many edges lie inside cells that the picture would be spoiled.
#define MOST_MISFIT 0.1

typedef struct {
  CellFrame *frames;
  int count;
  CellResult *result;
  int span;
} Clip;

typedef struct {
  CellFrame **frames;
  int count;
  bool exact;
} Group;

void cell_frame_free(CellFrame *frame) {
  image_free(&frame->source);
  image_free(&frame->cells);
  for (int axis = 0; axis < 2; axis++) {
    free(frame->edges[axis].weights);
    free(frame->lines[axis].at);
  }
  *frame = (CellFrame){0};
}

static bool find_edges(void *context, int index, Error *error) {
  const Clip *clip = context;
  CellFrame *frame = &clip->frames[index / 2];
  Edges *edges = &frame->edges[index % 2];
  free(edges->weights);
  edges->weights = NULL;
  return clip->result->exact ? edges_exact(&frame->source, index % 2, edges, error)
                             : edges_blurred(&frame->source, index % 2, clip->span, edges, error);
}

static bool find_lines(void *context, int index, Error *error) {
  const Clip *clip = context;
  CellFrame *frame = &clip->frames[index / 2];
  int axis = index % 2;
  double pitch = clip->result->pitch.along[axis];
  free(frame->lines[axis].at);
  frame->lines[axis].at = NULL;
  return (clip->result->exact ? lines_through : lines_follow)(&frame->edges[axis], pitch, &frame->lines[axis],
                                                              error);
}

static bool find_cells(void *context, int index, Error *error) {
  const Group *group = context;
  CellFrame *frame = group->frames[index];
  return group->exact ? sample_exact(&frame->source, frame->lines, &frame->cells, error)
                      : sample_blurred(&frame->source, frame->lines, &frame->cells, &frame->noise, error);
}

static bool measure_pitch(const Clip *clip, double given, double least, double most, Error *error) {
  Repeats *repeats = memory_array(2, sizeof *repeats, error);
  if (!repeats) return false;
  int side = 0, measured = min_int(clip->count, MEASURED_FRAMES);
  for (int i = 0; i < measured; i++) {
    const CellFrame *frame = &clip->frames[(int64_t)i * clip->count / measured];
    for (int axis = 0; axis < 2; axis++) repeats_add(&repeats[axis], &frame->edges[axis]);
    side = max_int(side, max_int(frame->source.width, frame->source.height));
  }
  CellResult *result = clip->result;
  if (given > 0) {
    result->pitch = pitch_find(repeats, fmax(given / ROUGHLY, PITCH_LEAST), given * ROUGHLY);
    if (!pitch_is_sure(result->pitch)) result->pitch = pitch_find(repeats, given, given);
    result->found = !result->exact || given <= most;
  } else {
    result->pitch = pitch_find(repeats, least, fmin(most, (double)side / LEAST_CELLS));
    result->found = pitch_is_sure(result->pitch);
  }
  free(repeats);
  return true;
}

// A small figure says little about how many cells its margins hold; both axes of all frames say more.
static bool share_pitch(const Clip *clip, Error *error) {
  double length = 0, cells = 0;
  for (int i = 0; i < 2 * clip->count; i++) {
    const Lines *lines = &clip->frames[i / 2].lines[i % 2];
    length += lines->pitch * (lines->last - lines->first);
    cells += lines->last - lines->first;
  }
  for (int i = 0; cells > 0 && i < 2 * clip->count; i++) {
    CellFrame *frame = &clip->frames[i / 2];
    double pitch = length / cells, own = frame->lines[i % 2].pitch;
    if (fmax(own / pitch, pitch / own) < SAME_PITCH &&
        !lines_respace(&frame->lines[i % 2], frame->edges[i % 2].length, pitch, error))
      return false;
  }
  return true;
}

// A span of 0 looks for exact edges: art that was enlarged cleanly has no two neighbouring columns or rows
// that both bring a change.
static bool try_span(Clip *clip, int span, double given, Error *error) {
  CellResult *result = clip->result;
  *result = (CellResult){.exact = span == 0};
  clip->span = span;
  if (!threads_run(2 * clip->count, find_edges, clip, error)) return false;
  double least = span ? span * LEAST_BLURRED_PITCH : PITCH_LEAST, most = PITCH_MOST;
  for (int i = 0; result->exact && i < 2 * clip->count; i++) {
    const Edges *edges = &clip->frames[i / 2].edges[i % 2];
    int gap = edges_least_gap(edges);
    if (gap < PITCH_LEAST) return true;
    most = fmin(most, (gap + 1) * NARROWEST);
  }
  if (!measure_pitch(clip, given, least, most, error)) return false;
  if (!result->found) return true;
  if (!threads_run(2 * clip->count, find_lines, clip, error) || !share_pitch(clip, error)) return false;
  for (int i = 0; i < 2 * clip->count; i++) {
    const CellFrame *frame = &clip->frames[i / 2];
    result->misfit += lines_misfit(&frame->lines[i % 2], &frame->edges[i % 2]) / (2 * clip->count);
  }
  result->found = given > 0 || result->misfit <= MOST_MISFIT;
  return true;
}

static bool find_grid(Clip *clip, double given, Error *error) {
  static const int spans[] = {0, 1, WIDE_SPAN};
  for (int i = 0; i < 3 && !clip->result->found; i++) {
    bool is_needless = spans[i] == 1 && given > 2 * WIDE_SPAN * LEAST_BLURRED_PITCH;
    if (!is_needless && !try_span(clip, spans[i], given, error)) return false;
  }
  return true;
}

static int compare_sizes(const CellFrame *a, const CellFrame *b) {
  return a->source.width != b->source.width ? a->source.width - b->source.width
                                            : a->source.height - b->source.height;
}

static int by_size(const void *first, const void *second) {
  const CellFrame *a = *(CellFrame *const *)first, *b = *(CellFrame *const *)second;
  return compare_sizes(a, b) ? compare_sizes(a, b) : (a > b) - (a < b);
}

// The frames of each size share a grid. `sorted` has room for them all.
static bool share_grids(const Clip *clip, CellFrame **sorted, Error *error) {
  for (int i = 0; i < clip->count; i++) sorted[i] = &clip->frames[i];
  qsort((void *)sorted, (size_t)clip->count, sizeof(CellFrame *), by_size);
  for (int start = 0, end = 0; start < clip->count; start = end) {
    while (end < clip->count && compare_sizes(sorted[start], sorted[end]) == 0) end++;
    Group group = {sorted + start, end - start, clip->result->exact};
    int size[2];
    for (int axis = 0; axis < 2; axis++)
      if (!frames_share_lines(group.frames, group.count, axis, group.exact, &size[axis], error)) return false;
    if (!threads_run(group.count, find_cells, &group, error)) return false;
    if (!frames_share_size(group.frames, group.count, size, error)) return false;
  }
  return true;
}

static bool share_palette(const Clip *clip, int most, Error *error) {
  Image *images = memory_array((size_t)clip->count, sizeof *images, error);
  if (!images) return false;
  double noise = 0;
  for (int i = 0; i < clip->count; i++) {
    images[i] = clip->frames[i].cells;
    noise += clip->frames[i].noise / clip->count;
  }
  bool done = colors_reduce(images, clip->count, noise, most, &clip->result->colors, error);
  free(images);
  return done;
}

bool cells_recover(CellFrame *frames, int count, CellSettings settings, CellResult *result, Error *error) {
  Clip clip = {frames, count, result};
  *result = (CellResult){0};
  if (count == 0) return true;
  if (!find_grid(&clip, settings.pitch, error)) return false;
  if (!result->found) return true;
  CellFrame **sorted = (CellFrame **)memory_array((size_t)count, sizeof(CellFrame *), error);
  bool done = sorted && share_grids(&clip, sorted, error);
  free((void *)sorted);
  return done && ((result->exact && !settings.colors) || share_palette(&clip, settings.colors, error));
}
