// dice { draws = N }: rounds in which every region looks for better cuts at one price for a draw, after each
// of which the draws are shared out again and the price is corrected.
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/limits.h"
#include "core/threads.h"
#include "stages/dice/front.h"
#include "stages/dice/region.h"

enum {
  ROUNDS = 12,
  RACING_ROUNDS = 4,    // the first
  POLISHING_ROUNDS = 2, // the last
  PIECES_MOST = 64,     // of one front, which keeps a move's cost the same however many there are
  LEAST_TOLL = 4,       // the pixels that a draw must save by sharing
  LEAST_WORK = 1500000, // in a round at the default effort
};

typedef struct {
  Regions regions;
  Goal goal;
  Front *fronts;
  int count;
  size_t capacity;
  double price;
  int round;
  int64_t pixels, draws; // as allotted
  atomic_int next;
  Workshop workshops[LIMIT_THREADS];
} Search;

static bool add_front(Search *search, int index, const Rect *pieces, int count, Error *error) {
  if (!memory_grow(&search->fronts, &search->capacity, (size_t)search->count + 1, sizeof(Front), error))
    return false;
  const Region *region = &search->regions.items[index];
  Rules rules = search->goal.rules;
  Rect box = {0};
  for (int i = 0; i < count; i++) box = rect_union(box, pieces[i]);
  int clear = box.width * box.height - mask_ink(region->mask, box);
  Front *front = &search->fronts[search->count++];
  *front = (Front){.region = index, .uses = region->uses, .allotted = count, .box = box, .clear = clear};
  front->random = (uint64_t)clear;
  return front_offer(front, pieces, count, rules, 0, error) &&
         (max_int(box.width, box.height) > rules.longest || front_offer(front, &box, 1, rules, 0, error));
}

// Divides each front that has been allotted many pieces in two.
static bool divide_fronts(Search *search, Error *error) {
  for (int i = 0; i < search->count; i++) {
    Front whole = search->fronts[i];
    const Layout *layout = front_within(&whole, whole.allotted);
    int cut = layout->count > PIECES_MOST ? halve_pieces(layout->pieces, layout->count) : 0;
    if (!cut) continue;
    if (!add_front(search, whole.region, layout->pieces, cut, error) ||
        !add_front(search, whole.region, layout->pieces + cut, layout->count - cut, error))
      return false;
    front_free(&whole);
    search->fronts[i--] = search->fronts[--search->count];
  }
  return true;
}

static bool start_fronts(Search *search, Error *error) {
  Rects pieces = {0};
  bool ok = true;
  for (int i = 0; ok && i < search->regions.count; i++) {
    const Region *region = &search->regions.items[i];
    if (!region->uses) continue;
    pieces.count = 0;
    ok = rects_add_fitting(&pieces, &search->regions.job->frames[region->frame].image, region->rect,
                           search->goal.rules, error) &&
         add_front(search, i, pieces.items, pieces.count, error);
  }
  rects_free(&pieces);
  return ok;
}

// The work that a front deserves in a round: none if no cut can pay, more for more pixels and more pieces.
static double front_claim(const Search *search, const Front *front) {
  double price = search->price * front->uses;
  if (!front->clear || (front->clear < price / 2 && front->layouts[0].count == 1)) return 0;
  double pieces = fmax(front->allotted, fmin(sqrt(front->clear / price), PIECES_MOST / 2.0));
  double side = sqrt((double)stored_pixels(front->box, 0));
  return 4 * side * sqrt(fmin(side, 256) * (pieces + 1));
}

// Time follows the size of the job, but a small one can afford a closer look.
static void grant_work(Search *search) {
  double claims = 1;
  for (int i = 0; i < search->count; i++) claims += front_claim(search, &search->fronts[i]);
  double factor = fmin(fmax(LEAST_WORK / claims, 1), 32) * (1 << search->goal.effort) / 8;
  for (int i = 0; i < search->count; i++) {
    double claim = front_claim(search, &search->fronts[i]);
    search->fronts[i].work += claim > 0 ? (int64_t)(factor * claim) + 1 : 0;
  }
}

static bool improve_fronts(void *context, int worker, Error *error) {
  Search *search = context;
  Workshop *workshop = &search->workshops[worker];
  if (!workshop->grid) workshop->grid = grid_new(error);
  if (!workshop->grid) return false;
  workshop->rules = search->goal.rules;
  workshop->price = search->price;
  workshop->manner = !search->round ? SURVEY : search->round < ROUNDS - POLISHING_ROUNDS ? EXPLORE : POLISH;
  for (int index; (index = atomic_fetch_add(&search->next, 1)) < search->count;) {
    Front *front = &search->fronts[index];
    if (!front_improve(front, search->regions.items[front->region].mask, workshop, error)) return false;
  }
  return true;
}

static bool run_round(Search *search, Error *error) {
  if (!divide_fronts(search, error)) return false;
  grant_work(search);
  atomic_store(&search->next, 0);
  if (!threads_run(min_int(threads_count(), search->count), improve_fronts, search, error) ||
      !fronts_allot(search->fronts, search->count, search->goal.draws, &search->price, error))
    return false;
  search->pixels = search->draws = 0;
  for (int i = 0; i < search->count; i++) {
    const Layout *layout = front_within(&search->fronts[i], search->fronts[i].allotted);
    search->pixels += layout->pixels;
    search->draws += (int64_t)layout->count * search->fronts[i].uses;
  }
  return true;
}

static bool hand_out(const Search *search, Rects *pieces, Error *error) {
  const Regions *regions = &search->regions;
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

static Search *search_new(Goal goal, Error *error) {
  Search *search = memory_array(1, sizeof *search, error);
  if (search) search->goal = goal;
  return search;
}

static void search_free(Search *search) {
  if (!search) return;
  for (int i = 0; i < search->count; i++) front_free(&search->fronts[i]);
  free(search->fronts);
  for (int i = 0; i < LIMIT_THREADS; i++) {
    free(search->workshops[i].grid);
    rects_free(&search->workshops[i].trial);
  }
  regions_free(&search->regions);
  free(search);
}

// A round after the survey does not count while the pieces are still growing fast in number.
static bool run_rounds(Search *search, int end, Error *error) {
  while (search->round < end) {
    int64_t before = search->draws;
    if (!run_round(search, error)) return false;
    search->round +=
        !search->round || search->draws <= before + before / 16 + 1 || search->draws >= search->goal.draws;
  }
  return true;
}

static bool start_search(Search *search, Error *error) {
  search->price = regions_price(&search->regions, search->goal.draws);
  return start_fronts(search, error) && run_rounds(search, RACING_ROUNDS, error);
}

static bool is_ahead(const Search *search, const Search *other) {
  return search->pixels < other->pixels &&
         (search->draws <= search->goal.draws || search->draws <= other->draws);
}

// Sharing is planned on estimates, so each plan races the best so far through the first rounds. The loser is
// left in `search`.
static bool race(Search **best, Search **search, Error *error) {
  if (!regions_merge_equal(&(*search)->regions, (*search)->goal.merge == MERGE_MIRRORED, error) ||
      !start_search(*search, error))
    return false;
  if (is_ahead(*search, *best)) {
    Search *beaten = *best;
    *best = *search;
    *search = beaten;
  }
  return true;
}

static bool race_sharing(Search **best, const Regions *whole, double *toll, Error *error) {
  Search *search = search_new((*best)->goal, error);
  bool ok = search && regions_copy(&search->regions, whole, error) &&
            regions_share(&search->regions, search->goal.draws, toll, error) &&
            (search->regions.count == whole->count || race(best, &search, error));
  search_free(search);
  return ok;
}

static bool race_cuts(Search **best, const Regions *whole, Error *error) {
  Search *search = search_new((*best)->goal, error);
  bool ok = search && regions_copy(&search->regions, whole, error) &&
            regions_follow_cuts(&search->regions, error) &&
            (search->regions.count == whole->count || race(best, &search, error));
  search_free(search);
  return ok;
}

static bool race_plans(Search **best, const Regions *whole, Error *error) {
  Regions start = {0};
  int64_t plain = (*best)->pixels;
  // Cuts that save little are out of date, and would only be in the way of sharing.
  bool ok = race_cuts(best, whole, error) &&
            regions_copy(&start, (*best)->pixels < plain - plain / 16 ? &(*best)->regions : whole, error);
  double toll = LEAST_TOLL;
  for (int plan = 0; ok && toll > 0 && plan < max_int((*best)->goal.effort, 1); plan++)
    ok = race_sharing(best, &start, &toll, error);
  regions_free(&start);
  return ok;
}

bool dice_search(Rects *pieces, const Job *job, Goal goal, Stored *stored, Error *error) {
  Regions whole = {0};
  Search *best = search_new(goal, error);
  bool ok = best && regions_new(&whole, job, error) &&
            (goal.merge == MERGE_NONE || regions_merge_equal(&whole, goal.merge == MERGE_MIRRORED, error)) &&
            regions_copy(&best->regions, &whole, error) && start_search(best, error) &&
            (goal.merge == MERGE_NONE || race_plans(&best, &whole, error));
  ok = ok && run_rounds(best, ROUNDS, error) && hand_out(best, pieces, error);
  if (ok) stored->after = best->pixels;
  for (int i = 0; i < whole.count; i++)
    if (whole.items[i].uses) stored->before += room_pixels(whole.items[i].rect, goal.rules);
  search_free(best);
  regions_free(&whole);
  return ok;
}
