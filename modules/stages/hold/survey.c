#include "stages/hold/survey.h"

#include <math.h>

#include "core/memory.h"
#include "core/pixels.h"
#include "core/threads.h"
#include "stages/hold/tally.h"

enum { PLOT_SIDE_LEAST = 6 }; // in pixels: a narrower piece is mostly border

static const Plot NO_INK = {0, 1e9F, 1e9F, -1e9F, -1e9F};

typedef struct {
  Survey *survey;
  int border;
  float worth;
} Surveying;

static Plot plot_of_frame(const Shot *shot, Rect rect) {
  Rect within = rect_intersection(rect_moved(rect, -shot->x, -shot->y), shot->box);
  Rect box = rect_moved(pixels_ink_box(&shot->frame->image, within), shot->x, shot->y);
  if (rect_empty(box)) return NO_INK;
  return (Plot){0, (float)box.x, (float)box.y, (float)(box.x + box.width), (float)(box.y + box.height)};
}

// A piece's border is held with it, so each plot is measured with one.
static void survey_plot(const Surveying *surveying, int column, int row, Tally *stack) {
  const Survey *survey = surveying->survey;
  const Tree *tree = survey->tree;
  Rect rect = survey_rect(survey, (Rect){column, row, 1, 1}), grown = rect_grown(rect, surveying->border);
  double weight = (double)rect.width * rect.height / grown.width / grown.height / surveying->worth;
  double energies[TREE_STACK] = {0}; // of the frames one by one
  for (int n = 0, depth = 0, at = row * survey->columns + column; n < tree->node_count; n++) {
    Node node = tree->nodes[n];
    Plot *plot = survey_plots(survey, n) + at;
    if (node.count == 1) {
      *plot = plot_of_frame(tree->shots[node.first], rect);
      if (tree->node_count == 1) return;
      tally_start(&stack[depth], tree->shots[node.first], grown);
      energies[depth] = tally_energy(&stack[depth]);
      depth++;
      continue;
    }
    Tally *tally = &stack[--depth - 1];
    energies[depth - 1] += energies[depth];
    *plot = plots_joined(survey_plots(survey, node.left)[at], survey_plots(survey, n - 1)[at]);
    if (plot->error < UNHOLDABLE) tally_add(tally, &stack[depth]);
    plot->error = plot->error < UNHOLDABLE && tally_agrees(tally)
                      ? (float)(weight * fmax(energies[depth - 1] - tally_energy(tally) / node.count, 0))
                      : UNHOLDABLE;
  }
}

static bool survey_row(void *context, int row, Error *error) {
  const Surveying *surveying = context;
  const Survey *survey = surveying->survey;
  Rect first = rect_grown(survey_rect(survey, (Rect){0, row, 1, 1}), surveying->border);
  Tally stack[TREE_STACK] = {0};
  bool ok = true;
  for (int i = 0; ok && i < TREE_STACK && 1 << i <= survey->tree->node_count; i++)
    ok = tally_new(&stack[i], (first.width + 1) * first.height, error);
  for (int column = 0; ok && column < survey->columns; column++) survey_plot(surveying, column, row, stack);
  for (int i = 0; i < TREE_STACK; i++) tally_free(&stack[i]);
  return ok;
}

static int divide(int *lines, int start, int length, int most) {
  int count = clamp_int(length / PLOT_SIDE_LEAST, 1, clamp_int(most, 1, SURVEY_MOST));
  for (int i = 0; i <= count; i++) lines[i] = start + length * i / count;
  return count;
}

bool survey_new(Survey *survey, const Tree *tree, int plots, int border, float worth, Error *error) {
  Rect box = {0};
  for (int i = 0; i < tree->nodes[tree->node_count - 1].count; i++)
    box = rect_union(box, shot_box(tree->shots[i]));
  *survey = (Survey){tree};
  survey->columns =
      divide(survey->xs, box.x, box.width, min_int((int)sqrt((double)plots * box.width / box.height), plots));
  survey->rows = divide(survey->ys, box.y, box.height, plots / survey->columns);
  survey->plots = memory_array((size_t)tree->node_count,
                               (size_t)survey->columns * (size_t)survey->rows * sizeof(Plot), error);
  return survey->plots && threads_run(survey->rows, survey_row, &(Surveying){survey, border, worth}, error);
}

void survey_free(Survey *survey) {
  free(survey->plots);
  *survey = (Survey){0};
}
