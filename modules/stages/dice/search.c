// dice { draws = N }: rounds in which every region looks for better cuts at one price for a draw, after each
// of which the draws are shared out again and the price is corrected.
#include <stdatomic.h>
#include <stdlib.h>

#include "core/limits.h"
#include "core/threads.h"
#include "stages/dice/front.h"
#include "stages/dice/region.h"

typedef struct {
  Regions *regions;
  Goal goal;
  Front *fronts;
  int count;
  size_t capacity;
  double price;
  int round, rounds;
  double work; // in this round, for each unit of a front's `size`
  atomic_int next;
  Workshop workshops[LIMIT_THREADS];
} Search;

static bool add_front(Search *search, int region, const Rects *pieces, Error *error) {
  if (!memory_grow(&search->fronts, &search->capacity, (size_t)search->count + 1, sizeof(Front), error))
    return false;
  Front *front = &search->fronts[search->count++];
  *front = (Front){.region = region, .uses = search->regions->items[region].uses, .allotted = pieces->count};
  front->random = (uint64_t)search->regions->items[region].ink;
  return front_offer(front, pieces->items, pieces->count, search->goal.rules.border, 0, error);
}

static bool start_fronts(Search *search, Error *error) {
  Rects pieces = {0};
  bool ok = true;
  for (int i = 0; ok && i < search->regions->count; i++) {
    const Region *region = &search->regions->items[i];
    if (!region->uses) continue;
    pieces.count = 0;
    ok = rects_add_fitting(&pieces, &search->regions->job->frames[region->frame].image, region->rect,
                           search->goal.rules, error) &&
         add_front(search, i, &pieces, error);
  }
  rects_free(&pieces);
  return ok;
}

static double front_size(const Search *search, const Front *front) {
  return search->round ? front->allotted + 1 : 1;
}

static bool improve_fronts(void *context, int worker, Error *error) {
  Search *search = context;
  Workshop *workshop = &search->workshops[worker];
  if (!workshop->grid) workshop->grid = grid_new(error);
  if (!workshop->grid) return false;
  workshop->rules = search->goal.rules;
  workshop->price = search->price;
  workshop->round = search->round;
  workshop->rounds = search->rounds;
  for (int index; (index = atomic_fetch_add(&search->next, 1)) < search->count;) {
    Front *front = &search->fronts[index];
    int64_t work = (int64_t)(search->work * front_size(search, front));
    if (!front_improve(front, search->regions->items[front->region].mask, workshop, work, error))
      return false;
  }
  return true;
}

static bool run_round(Search *search, Error *error) {
  double size = 0;
  for (int i = 0; i < search->count; i++) size += front_size(search, &search->fronts[i]);
  search->work = 200000.0 * (1 << search->goal.effort) / size;
  atomic_store(&search->next, 0);
  return threads_run(min_int(threads_count(), search->count), improve_fronts, search, error) &&
         fronts_allot(search->fronts, search->count, search->goal.draws, &search->price, error);
}

static bool hand_out(const Search *search, Rects *pieces, Error *error) {
  const Regions *regions = search->regions;
  for (int i = 0; i < search->count; i++) {
    const Layout *layout = front_within(&search->fronts[i], search->fronts[i].allotted);
    const Region *region = &regions->items[search->fronts[i].region];
    for (int u = region->first_use; u >= 0; u = regions->uses[u].next)
      for (int p = 0; p < layout->count; p++)
        if (!rects_add(&pieces[regions->uses[u].frame],
                       use_part(&regions->uses[u], region, layout->pieces[p]), error))
          return false;
  }
  return true;
}

static void search_free(Search *search) {
  for (int i = 0; i < search->count; i++) front_free(&search->fronts[i]);
  free(search->fronts);
  for (int i = 0; i < LIMIT_THREADS; i++) {
    free(search->workshops[i].grid);
    rects_free(&search->workshops[i].trial);
  }
}

bool dice_search(Rects *pieces, const Job *job, Goal goal, Error *error) {
  Regions regions;
  Search search = {.regions = &regions, .goal = goal, .rounds = 8};
  bool ok = regions_new(&regions, job, error) &&
            (goal.merge == MERGE_NONE || regions_merge_equal(&regions, goal.merge == MERGE_TURNED, error)) &&
            start_fronts(&search, error);
  if (ok) search.price = regions_price(&regions, goal.draws);
  for (; ok && search.round < search.rounds; search.round++) ok = run_round(&search, error);
  ok = ok && hand_out(&search, pieces, error);
  search_free(&search);
  regions_free(&regions);
  return ok;
}
