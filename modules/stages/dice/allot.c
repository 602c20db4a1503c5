// Spends the draws where they save most: every front starts from its fewest pieces, and the step that saves
// the most pixels a draw is taken until none fits.
#include <stdlib.h>

#include "core/heap.h"
#include "core/limits.h"
#include "stages/dice/front.h"

typedef struct {
  double saving; // pixels a draw; 0 if there is no step
  int count;
  int64_t draws;
} Upgrade;

static Upgrade best_upgrade(const Front *front, int64_t spare) {
  const Layout *from = front_within(front, front->allotted);
  Upgrade best = {0};
  for (const Layout *to = from + 1; to < front->layouts + front->count; to++) {
    int64_t draws = (int64_t)(to->count - from->count) * front->uses;
    double saving = (double)(from->pixels - to->pixels) / (double)draws;
    if (draws <= spare && saving > best.saving) best = (Upgrade){saving, to->count, draws};
  }
  return best;
}

static bool queue_upgrade(Heap *heap, const Front *fronts, int index, int64_t spare, Error *error) {
  double saving = best_upgrade(&fronts[index], spare).saving;
  return saving <= 0 || heap_push(heap, saving, index, error);
}

static double bounded(double value, double low, double high) {
  return value < low ? low : value > high ? high : value;
}

bool fronts_allot(Front *fronts, int count, int64_t draws, double *price, Error *error) {
  Heap heap = {0};
  int64_t spare = draws;
  bool ok = true;
  for (int i = 0; ok && i < count; i++) {
    fronts[i].allotted = fronts[i].layouts[0].count;
    spare -= (int64_t)fronts[i].allotted * fronts[i].uses;
    ok = queue_upgrade(&heap, fronts, i, INT64_MAX, error);
  }
  double refused = 0; // the saving of the first step that did not fit
  while (ok && heap.count) {
    Entry entry = heap_pop(&heap);
    Upgrade upgrade = best_upgrade(&fronts[entry.index], spare);
    if (upgrade.saving >= entry.worth) {
      fronts[entry.index].allotted = upgrade.count;
      spare -= upgrade.draws;
    } else if (refused <= 0) {
      refused = entry.worth;
    }
    ok = queue_upgrade(&heap, fronts, entry.index, refused > 0 ? spare : INT64_MAX, error);
  }
  free(heap.entries);
  // With draws to spare the fronts say nothing of the price; the count goes with its inverse root.
  double spent = draws > 0 ? (double)(draws - spare) / (double)draws : 1;
  double next = refused > 0 ? refused : *price * spent * spent * 0.8;
  *price = spare < 0 ? *price * 4 : bounded(next, *price / 16, *price * 4);
  *price = bounded(*price, 0.5, LIMIT_PIXELS);
  return ok;
}
