// Two things make the passes better than chance. What a pass leaves over gains worth, and so is placed
// earlier in the next. And as the work runs out, more and more of the best layout is kept and only its end
// is packed again, for that is where the waste lies and such passes are cheap.
#include "stages/pack/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/threads.h"

enum {
  CHAINS_MOST = 16,
  WORK_A_CHAIN = 400000, // beyond which a fresh start gains more than going on
  WORK_FOR_THREADS = 4000,
  SHORTEST_END = 12,  // slots
  GOOD_ENOUGH = 2000, // one part in so many may be waste
};

typedef struct {
  Slots slots; // sorted, so that each kind's lie together
  Rules rules;
  const Strategy *strategy;
  int *counts, kind_count;
  int64_t area, page_cost;
  int chain_count;
} Problem;

// A search of its own. Odd ones swap x and y, as pieces may stack better one way than the other.
typedef struct {
  const Problem *problem;
  uint64_t random;
  Shape *shapes;
  Skyline kept, pass; // the start of the best layout, and the pass that goes on from there
  int64_t kept_cost;  // of the kept skyline's closed pages
  int shape_count, first_pages, failures;
  bool transposed;
  struct {
    int64_t cost;
    Move *moves;
    Sheet *sheets;
    int move_count, sheet_count;
  } best;
} Chain;

static int by_size(const void *a, const void *b) {
  const Slot *p = a, *q = b;
  if (p->height != q->height) return q->height - p->height;
  return p->width != q->width ? q->width - p->width : p->piece - q->piece;
}

static bool find_kinds(Problem *problem, Error *error) {
  Slots slots = problem->slots;
  problem->counts = memory_array((size_t)slots.count, sizeof(int), error);
  if (!problem->counts) return false;
  qsort(slots.at, (size_t)slots.count, sizeof(Slot), by_size);
  for (const Slot *slot = slots.at; slot < slots.at + slots.count; slot++) {
    problem->kind_count +=
        slot == slots.at || slot->width != slot[-1].width || slot->height != slot[-1].height;
    problem->counts[problem->kind_count - 1]++;
    problem->area += slot_area(slot);
  }
  return true;
}

// Wide shapes go first, and large ones learn faster, as small ones are wanted at the end to fill gaps.
static void add_shape(Chain *chain, int width, int height, int kind, bool turned) {
  double usual_side = sqrt((double)chain->problem->area / chain->problem->slots.count);
  int worth = 1 + (int)fmin((2 * width + 0.4 * height) / usual_side * WORTH_UNIT, WORTH_MOST / 2.0);
  int blame = (int)(0.75 * WORTH_UNIT * sqrt(sqrt((double)width * height) / usual_side));
  chain->shapes[chain->shape_count++] = (Shape){width, height, kind, turned, worth, worth, blame};
}

static bool start_chain(Chain *chain, Error *error) {
  const Problem *problem = chain->problem;
  size_t slots = (size_t)problem->slots.count;
  chain->shapes = memory_array(2 * (size_t)problem->kind_count, sizeof(Shape), error);
  chain->best.moves = memory_array(2 * slots, sizeof(Move), error);
  chain->best.sheets = memory_array(slots, sizeof(Sheet), error);
  if (!chain->shapes || !chain->best.moves || !chain->best.sheets) return false;
  const Slot *slot = problem->slots.at;
  for (int kind = 0; kind < problem->kind_count; slot += problem->counts[kind++]) {
    int across = chain->transposed ? slot->height : slot->width, down = slot->width + slot->height - across;
    add_shape(chain, across, down, kind, false);
    if (problem->rules.rotate && across != down) add_shape(chain, down, across, kind, true);
  }
  chain->best.cost = INT64_MAX;
  return skyline_start(&chain->kept, chain->shapes, chain->shape_count, problem->counts, problem->kind_count,
                       error) &&
         skyline_start(&chain->pass, chain->shapes, chain->shape_count, problem->counts, problem->kind_count,
                       error);
}

static void free_chain(Chain *chain) {
  free(chain->shapes);
  free(chain->best.moves);
  free(chain->best.sheets);
  skyline_free(&chain->kept);
  skyline_free(&chain->pass);
}

static int64_t sheet_cost(const Problem *problem, const Sheet *sheet) {
  return size_cost(problem->strategy->final_size(sheet->extent)) + problem->page_cost;
}

static Offer offer_of(Chain *chain, int pages_before, int64_t cost) {
  return (Offer){
      &chain->pass,       chain->problem->rules,     chain->best.cost - 1 - cost,
      pages_before,       chain->best.sheet_count,   chain->best.sheets[chain->best.sheet_count - 1].extent,
      chain->first_pages, chain->problem->page_cost, &chain->random};
}

// Gives the pass its next page, or the height of the one that it was kept with. False if there is none.
static bool open_page(Chain *chain, bool resumed, int64_t cost) {
  Skyline *sky = &chain->pass;
  const Problem *problem = chain->problem;
  if (!chain->best.sheet_count) {
    skyline_open(sky, (Size){problem->rules.max_size, problem->rules.max_size});
    return true;
  }
  Offer offer = offer_of(chain, sky->sheet_count - resumed, cost);
  if (resumed) {
    Sheet *sheet = skyline_sheet(sky);
    sheet->size.height = max_int(problem->strategy->open_height(&offer, sheet->size), sheet->extent.height);
    return true;
  }
  Size size = problem->strategy->next_page(&offer);
  if (size_area(size) <= 0) return false;
  skyline_open(sky, size);
  return true;
}

// Old blame fades, or it would in time outweigh how well a shape fits.
static void blame_what_is_left(Chain *chain) {
  const Skyline *sky = &chain->pass;
  bool fades = ++chain->failures % 12 == 0;
  for (int i = 0; fades && i < chain->kept.waiting_count; i++) {
    Shape *shape = &chain->shapes[chain->kept.waiting[i]];
    shape->worth -= (shape->worth - shape->first_worth) / 8;
  }
  for (int i = 0; i < sky->waiting_count; i++) {
    Shape *shape = &chain->shapes[sky->waiting[i]];
    if (sky->left[shape->kind])
      shape->worth = min_int(shape->worth + random_below(&chain->random, shape->blame), WORTH_MOST);
  }
}

static void remember_pass(Chain *chain, int64_t cost) {
  const Skyline *sky = &chain->pass;
  chain->best.cost = cost;
  chain->best.move_count = sky->move_count;
  chain->best.sheet_count = sky->sheet_count;
  int moves = chain->kept.move_count, sheets = max_int(chain->kept.sheet_count - 1, 0);
  memcpy(chain->best.moves + moves, sky->moves + moves, (size_t)(sky->move_count - moves) * sizeof(Move));
  memcpy(chain->best.sheets + sheets, sky->sheets + sheets,
         (size_t)(sky->sheet_count - sheets) * sizeof(Sheet));
}

static void run_pass(Chain *chain) {
  Skyline *sky = &chain->pass;
  skyline_resume(sky, &chain->kept);
  int64_t cost = chain->kept_cost;
  for (bool resumed = sky->sheet_count > 0; sky->left_count && open_page(chain, resumed, cost);
       resumed = false) {
    skyline_fill(sky);
    if (!skyline_sheet(sky)->extent.width) break;
    cost += sheet_cost(chain->problem, skyline_sheet(sky));
  }
  if (sky->left_count)
    blame_what_is_left(chain);
  else if (cost < chain->best.cost)
    remember_pass(chain, cost);
}

// Keeps the best layout up to its last `end` slots, but nothing that stands in the way of a lower last page.
static void keep_start(Chain *chain, int end) {
  Skyline *kept = &chain->kept;
  int last_page = chain->best.sheet_count - 1;
  while (kept->left_count > end) {
    Move move = chain->best.moves[kept->move_count];
    int top = move.y + (move.shape == MOVE_GIVE_UP ? 0 : chain->shapes[move.shape].height);
    if (move.page == last_page && top >= chain->best.sheets[last_page].extent.height) break;
    if (move.page == kept->sheet_count) {
      if (move.page) chain->kept_cost += sheet_cost(chain->problem, skyline_sheet(kept));
      skyline_open(kept, chain->best.sheets[move.page].size);
    }
    skyline_repeat(kept, move);
  }
  skyline_resume(kept, kept); // drops the shapes that have gone
}

static bool good_enough(const Chain *chain) {
  const Problem *problem = chain->problem;
  int64_t most = (int64_t)problem->rules.max_size * problem->rules.max_size;
  int64_t fewest_pages = (problem->area + most - 1) / most;
  return chain->best.cost - fewest_pages * problem->page_cost <= problem->area + problem->area / GOOD_ENOUGH;
}

static int shorter(int end) {
  return end > 400 ? end / 4 : end * 2 / 3;
}

static bool run_chain(void *context, int index, Error *error) {
  Chain *chain = (Chain *)context + index;
  const Problem *problem = chain->problem;
  if (!start_chain(chain, error)) return false;
  run_pass(chain);
  chain->first_pages = chain->best.sheet_count;

  int ends = 0;
  for (int end = shorter(problem->slots.count); end >= SHORTEST_END; end = shorter(end)) ends++;
  int64_t effort = problem->rules.work * EFFORT_A_PLACEMENT / problem->chain_count;
  for (int round = 0, end = problem->slots.count; round <= ends; round++, end = shorter(end)) {
    keep_start(chain, end);
    // Half the work goes to whole passes.
    int64_t until = chain->pass.effort + (!ends ? effort : effort / 2 / (round ? ends : 1));
    while (chain->pass.effort < until && !good_enough(chain)) run_pass(chain);
  }
  return true;
}

static bool adopt(const Chain *chain, Layout *layout, Error *error) {
  const Problem *problem = chain->problem;
  for (int p = 0; p < chain->best.sheet_count; p++) {
    Size size = problem->strategy->final_size(chain->best.sheets[p].extent);
    if (chain->transposed) size = (Size){size.height, size.width};
    if (!layout_add_page(layout, (Slots){0}, size, error)) return false;
  }
  // A kind's slots are dealt out in the pieces' order, which keeps an animation's frames side by side.
  int *next = problem->counts;
  for (int kind = 0, first = 0; kind < problem->kind_count; kind++) {
    first += next[kind];
    next[kind] = first - next[kind];
  }
  for (const Move *move = chain->best.moves; move < chain->best.moves + chain->best.move_count; move++) {
    if (move->shape == MOVE_GIVE_UP) continue;
    const Shape *shape = &chain->shapes[move->shape];
    Slot *slot = &problem->slots.at[next[shape->kind]++];
    slot->page = move->page;
    slot->x = chain->transposed ? move->y : move->x;
    slot->y = chain->transposed ? move->x : move->y;
    slot->turned = shape->turned;
  }
  return true;
}

static bool run_chains(Chain *chains, int count, bool on_threads, Error *error) {
  if (on_threads) return threads_run(count, run_chain, chains, error);
  for (int c = 0; c < count; c++)
    if (!run_chain(chains, c, error)) return false;
  return true;
}

bool search_layout(Slots slots, Rules rules, const Strategy *strategy, Layout *layout, Error *error) {
  Problem problem = {slots, rules, strategy};
  if (!find_kinds(&problem, error)) return false;
  problem.page_cost = strategy->page_cost(rules, problem.area);
  problem.chain_count = 2 * (int)fmin(1 + (double)rules.work / (2 * WORK_A_CHAIN), CHAINS_MOST / 2.0);
  Chain chains[CHAINS_MOST], *best = chains;
  for (int c = 0; c < CHAINS_MOST; c++) chains[c] = (Chain){&problem, (uint64_t)c, .transposed = c % 2};
  bool done = run_chains(chains, problem.chain_count, rules.work >= WORK_FOR_THREADS, error);
  for (int c = 1; c < problem.chain_count; c++)
    if (chains[c].best.cost < best->best.cost) best = &chains[c];
  done = done && adopt(best, layout, error);
  for (int c = 0; c < problem.chain_count; c++) free_chain(&chains[c]);
  free(problem.counts);
  return done;
}
