#include "stages/hold/hold.h"

#include <math.h>

#include "core/memory.h"
#include "core/pixels.h"
#include "core/threads.h"
#include "stages/hold/noise.h"
#include "stages/hold/paint.h"

// The squared error that one saved pixel pays for, over the square of the tolerance.
#define WORTH 0.25F

enum { PLOTS = 500 }; // in a tree's grid; the search's time goes with the 2.5th power of this

// What the search knows of one tree.
typedef struct {
  Survey survey;
  Plan plan;
} Study;

typedef struct {
  HoldSettings settings;
  float worth; // the squared error that one saved pixel pays for
  Shot *shots;
  int count;
  Forest forest;
  Study *studies;
  float price;         // of a draw, in pixels
  HoldResult *results; // one a frame
} Holding;

static bool measure_shot(void *context, int index, Error *error) {
  (void)error;
  Shot *shot = &((Holding *)context)->shots[index];
  const Image *image = &shot->frame->image;
  shot->box = pixels_ink_box(image, image_rect(image));
  shot->ink = pixels_ink(image);
  return true;
}

static bool allow_shot(void *context, int index, Error *error) {
  Holding *holding = context;
  return shot_allow(&holding->shots[index], holding->settings.tolerance, error);
}

// Keeps the frames that have ink and noise.
static bool choose_shots(Holding *holding, HoldResult *result, Error *error) {
  if (!threads_run(holding->count, measure_shot, holding, error) ||
      !noise_measure(holding->shots, holding->count, holding->settings.tolerance, error))
    return false;
  int kept = 0;
  for (int i = 0; i < holding->count; i++) {
    Shot shot = holding->shots[i];
    result->ink += shot.ink;
    result->clean += !shot.flat_slack;
    if (shot.ink && shot.flat_slack) holding->shots[kept++] = shot;
  }
  holding->count = kept;
  result->distinct = result->ink;
  return threads_run(kept, allow_shot, holding, error);
}

static bool plan_tree(void *context, int index, Error *error) {
  Holding *holding = context;
  Study *study = &holding->studies[index];
  return plan_make(&study->plan, &study->survey, holding->settings.border, holding->price, error);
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
    price = holding->price * (least > budget ? fmax(ratio * ratio, 1 + pass * pass / 8.0) : ratio * ratio);
  }
}

static bool hand_out_cuts(const Plan *plan, const Tree *tree, HoldResult *result, Error *error) {
  for (int p = 0; p < plan->count; p++) {
    Node node = tree->nodes[plan->parts[p].node];
    for (int i = 0; i < node.count; i++) {
      Shot *shot = tree->shots[node.first + i];
      if (!shot->held.pixels) continue;
      Rect rect =
          rect_intersection(rect_moved(plan->parts[p].rect, -shot->x, -shot->y), image_rect(&shot->held));
      Rects *cuts = &shot->frame->cuts;
      if (!memory_grow(&cuts->items, &cuts->capacity, (size_t)cuts->count + 1, sizeof rect, error))
        return false;
      if (!rect_empty(rect)) cuts->items[cuts->count++] = rect;
      for (int y = rect.y; i > 0 && y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
          result->distinct -= image_row(&shot->frame->image, y)[x] >> 24 != 0;
    }
  }
  return true;
}

static bool finish_shot(void *context, int index, Error *error) {
  (void)error;
  Holding *holding = context;
  Shot *shot = &holding->shots[index];
  HoldResult result = {.samples = shot->held.pixels ? 0 : 4 * shot->ink};
  Rect box = shot->held.pixels ? pixels_ink_box(&shot->held, image_rect(&shot->held)) : (Rect){0};
  if (shot->held.pixels) box = rect_union(box, shot->box);
  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++) {
      Pixel before = premultiplied(image_row(&shot->frame->image, y)[x]),
            after = premultiplied(image_row(&shot->held, y)[x]);
      result.samples += before | after ? 4 : 0;
      result.worst = max_int(result.worst, pixel_distance(before, after));
      for (int c = 0; c < 4; c++) {
        int difference = pixel_channel(before, c) - pixel_channel(after, c);
        result.squares += (int64_t)difference * difference;
      }
    }
  holding->results[index] = result;
  if (shot->held.pixels) image_replace(&shot->frame->image, &shot->held);
  return true;
}

static bool hold_shots(Holding *holding, HoldResult *result, Error *error) {
  Forest *forest = &holding->forest;
  int border = holding->settings.border;
  holding->studies = memory_array((size_t)holding->count, sizeof(Study), error);
  holding->results = memory_array((size_t)holding->count, sizeof(HoldResult), error);
  if (!holding->studies || !holding->results ||
      !forest_new(forest, holding->shots, holding->count, holding->worth, error))
    return false;
  for (int i = 0; i < forest->count; i++)
    if (!survey_new(&holding->studies[i].survey, &forest->trees[i], holding->settings.draws > 1 ? PLOTS : 1,
                    border, holding->worth, error))
      return false;
  if (!plan_trees(holding, error)) return false;
  for (int i = 0; i < forest->count; i++)
    if (!paint_plan(&holding->studies[i].plan, &forest->trees[i], border, error) ||
        !hand_out_cuts(&holding->studies[i].plan, &forest->trees[i], result, error))
      return false;
  if (!threads_run(holding->count, finish_shot, holding, error)) return false;
  for (int i = 0; i < holding->count; i++) {
    result->squares += holding->results[i].squares;
    result->samples += holding->results[i].samples;
    result->worst = max_int(result->worst, holding->results[i].worst);
  }
  return true;
}

bool hold_frames(HoldFrame *frames, int count, HoldSettings settings, HoldResult *result, Error *error) {
  *result = (HoldResult){0};
  Holding holding = {settings, (float)(settings.tolerance * settings.tolerance) * WORTH,
                     memory_array((size_t)count, sizeof(Shot), error), count};
  if (!holding.shots) return false;
  for (int i = 0; i < count; i++) holding.shots[i].frame = &frames[i];
  bool ok = choose_shots(&holding, result, error) && (!holding.count || hold_shots(&holding, result, error));
  for (int i = 0; i < holding.count; i++) shot_free(&holding.shots[i]);
  for (int i = 0; i < holding.forest.count; i++) {
    survey_free(&holding.studies[i].survey);
    free(holding.studies[i].plan.parts);
  }
  forest_free(&holding.forest);
  free(holding.studies);
  free(holding.results);
  free(holding.shots);
  return ok;
}
