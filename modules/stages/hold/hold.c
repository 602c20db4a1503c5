#include "stages/hold/hold.h"

#include <math.h>

#include "core/memory.h"
#include "core/pixels.h"
#include "core/threads.h"
#include "stages/hold/account.h"
#include "stages/hold/match.h"
#include "stages/hold/noise.h"
#include "stages/hold/paint.h"

// Squared errors, summed over a pixel's channels, over the square of the tolerance. One saved pixel pays for
// the first. The second is the mean that no frame may exceed in a part, which bounds the jump where a part
// ends.
#define WORTH 0.3F
#define CEILING 0.064F

enum {
  PLOTS_A_DRAW = 30,       // a finer grid saves under 1% more
  PLOTS_MOST = 640,        // the search's time goes with the 2.5th power of this
  CHOICES_MOST = 96 << 20, // bytes for one tree; each frame takes about the square of the plots
  LEAST_SAVING = 2,        // per cent of a tree's ink; less is not worth any loss
};

// What the search knows of one tree.
typedef struct {
  Survey survey;
  Plan plan;
} Study;

typedef struct {
  HoldSettings settings;
  Terms terms;
  Shot *shots;
  int count;
  Forest forest;
  Study *studies;
  float price; // of a draw, in pixels
} Holding;

static bool measure_shot(void *context, int index, Error *error) {
  (void)error;
  Shot *shot = &((Holding *)context)->shots[index];
  const Image *image = &shot->frame->image;
  shot->box = pixels_ink_box(image, image_rect(image));
  for (int y = shot->box.y; y < shot->box.y + shot->box.height; y++)
    shot->ink += pixels_ink(&(Image){shot->box.width, 1, image_row(image, y) + shot->box.x});
  return true;
}

// One level is kept back for the rounding to premultiplied values and back.
static bool allow_shot(void *context, int index, Error *error) {
  Holding *holding = context;
  return shot_allow(&holding->shots[index], holding->settings.tolerance - 1, error);
}

// Keeps the frames that have ink and noise.
static bool choose_shots(Holding *holding, HoldResult *result, Error *error) {
  Shot *shots = holding->shots;
  if (!threads_run(holding->count, measure_shot, holding, error)) return false;
  int inked = 0;
  for (int i = 0; i < holding->count; i++)
    if (shots[i].ink) shots[inked++] = shots[i];
  holding->count = 0;
  if (!inked) return true;
  if (!match_shots(shots, inked, holding->terms.worth, error) || !noise_measure(shots, inked, error))
    return false;
  for (int i = 0; i < inked; i++) {
    result->ink += shots[i].ink;
    if (shots[i].noise) shots[holding->count++] = shots[i];
  }
  result->clean = inked - holding->count;
  return threads_run(holding->count, allow_shot, holding, error);
}

static bool plan_tree(void *context, int index, Error *error) {
  Holding *holding = context;
  Study *study = &holding->studies[index];
  return plan_make(&study->plan, &study->survey, holding->settings, holding->price, error);
}

// Looks for the price of a draw at which the plans take about as many as there are. `dice` spends the rest,
// or saves a few on the outline, so only the parts themselves must fit. The draws go with the price's inverse
// root.
static bool plan_trees(Holding *holding, Error *error) {
  enum { GUESSES = 3, LEAST_PRICE = 4 };
  double budget = holding->settings.draws * holding->count, ink = 0;
  for (int i = 0; i < holding->count; i++) ink += (double)holding->shots[i].ink;
  double price = ink / budget / holding->settings.draws;
  for (int pass = 1;; pass++) {
    holding->price = (float)fmax(price, LEAST_PRICE);
    if (!threads_run(holding->forest.count, plan_tree, holding, error)) return false;
    double draws = 0, least = 0;
    for (int i = 0; i < holding->forest.count; i++) {
      draws += (double)holding->studies[i].plan.draws;
      least += (double)holding->studies[i].plan.least_draws;
    }
    double ratio = draws / budget;
    bool near = ratio < 1.15 && (ratio > 0.9 || price <= LEAST_PRICE);
    if (least <= budget && (near || pass >= GUESSES)) return true;
    double least_rise = pass < GUESSES ? 1.1 : pass / 2.0;
    price = holding->price * (least > budget ? fmax(ratio * ratio, least_rise) : ratio * ratio);
  }
}

static bool hand_out_cuts(const Plan *plan, const Tree *tree, Error *error) {
  for (const Part *part = plan->parts; part < plan->parts + plan->count; part++) {
    Node node = tree->nodes[part->node];
    for (int i = node.first; i < node.first + node.count; i++) {
      Shot *shot = tree->shots[i];
      Rect rect = rect_intersection(rect_moved(part->rect, -shot->x, -shot->y), image_rect(&shot->held));
      Rects *cuts = &shot->frame->cuts;
      if (!memory_grow(&cuts->items, &cuts->capacity, (size_t)cuts->count + 1, sizeof rect, error))
        return false;
      if (!rect_empty(rect)) cuts->items[cuts->count++] = rect;
    }
  }
  return true;
}

static bool carry_out(const Plan *plan, const Tree *tree, int border, HoldResult *result, Error *error) {
  int64_t saving = account_saving(plan, tree), ink = 0;
  for (int i = 0; i < tree_frames(tree); i++) ink += tree->shots[i]->ink;
  if (100 * saving < LEAST_SAVING * ink) return true;
  result->saving += saving;
  return paint_plan(plan, tree, border, error) && hand_out_cuts(plan, tree, error);
}

static bool hold_shots(Holding *holding, HoldResult *result, Error *error) {
  Forest *forest = &holding->forest;
  Study *studies = holding->studies = memory_array((size_t)holding->count, sizeof(Study), error);
  bool ok = studies && forest_new(forest, holding->shots, holding->count, holding->terms.worth, error);
  double plots = fmin(PLOTS_A_DRAW * holding->settings.draws, PLOTS_MOST);
  for (int i = 0; ok && i < forest->count; i++) {
    double affordable = sqrt((double)CHOICES_MOST / tree_frames(&forest->trees[i]));
    ok = survey_new(&studies[i].survey, &forest->trees[i], (int)fmin(plots, affordable), holding->terms,
                    error);
  }
  ok = ok && plan_trees(holding, error);
  for (int i = 0; ok && i < forest->count; i++)
    ok = carry_out(&studies[i].plan, &forest->trees[i], holding->settings.border, result, error);
  ok = ok && account_error(holding->shots, holding->count, result, error);
  for (Shot *shot = holding->shots; ok && shot < holding->shots + holding->count; shot++)
    if (shot->held.pixels) image_replace(&shot->frame->image, &shot->held);
  for (int i = 0; studies && i < forest->count; i++) {
    survey_free(&studies[i].survey);
    free(studies[i].plan.parts);
  }
  free(studies);
  forest_free(forest);
  return ok;
}

bool hold_frames(HoldFrame *frames, int count, HoldSettings settings, HoldResult *result, Error *error) {
  *result = (HoldResult){0};
  float square = (float)(settings.tolerance * settings.tolerance);
  Holding holding = {settings,
                     {settings.border, settings.tolerance, WORTH * square, CEILING * square},
                     memory_array((size_t)count, sizeof(Shot), error),
                     count};
  if (!holding.shots) return false;
  for (int i = 0; i < count; i++) holding.shots[i].frame = &frames[i];
  bool ok = choose_shots(&holding, result, error) && (!holding.count || hold_shots(&holding, result, error));
  for (int i = 0; i < holding.count; i++) shot_free(&holding.shots[i]);
  free(holding.shots);
  return ok;
}
