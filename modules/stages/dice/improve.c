// Local search. A move takes some neighbouring pieces of a layout and cuts their window afresh, as well as a
// small grid allows. The grid holds the cuts that were there, lines near them and lines anywhere, so moves
// both shift cuts by a pixel and find new arrangements.
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "stages/dice/front.h"

// Many moves on small grids gain more than few on large ones, whose cost goes with the fifth power.
enum {
  WINDOW_MOST = 24,
  WINDOW_FEWEST = 2, // a move asks for this many pieces and up to WINDOW_SPREAD more,
  WINDOW_SPREAD = 6,
  WINDOW_SLACK = 3, // and takes this many more if they lie in the way
  MOVE_LINES = 5,
  SURVEY_LINES = 15,
  SURVEY_WORK = 20000, // about what a survey on that many lines costs
};

typedef struct {
  Rect rect;
  Rect pieces[WINDOW_MOST]; // all that reach into `rect`
  int count;
} Window;

static inline bool overlap(Rect a, Rect b) {
  return (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height);
}

// Grows the rectangle until no piece lies partly in it. False if it then holds more than `most`.
static bool close_window(Window *window, const Layout *layout, Rect rect, int most) {
  Rect pieces[WINDOW_MOST];
  int count = 0;
  for (int before = -1; count != before;) {
    before = count;
    count = 0;
    for (int i = 0; i < layout->count; i++) {
      if (!overlap(rect, layout->pieces[i])) continue;
      if (count == most) return false;
      pieces[count++] = layout->pieces[i];
      rect = rect_union(rect, layout->pieces[i]);
    }
  }
  window->rect = rect;
  window->count = count;
  memcpy(window->pieces, pieces, (size_t)count * sizeof *pieces);
  return true;
}

// A piece outside the window that would enlarge it little.
static Rect pick_neighbour(Front *front, const Layout *layout, Rect rect) {
  Rect best = rect;
  int64_t least = INT64_MAX;
  for (int i = 0; i < layout->count; i++) {
    Rect piece = layout->pieces[i];
    if (overlap(rect, piece)) continue;
    int64_t added =
        stored_pixels(rect_union(rect, piece), 0) - stored_pixels(rect, 0) - stored_pixels(piece, 0);
    added = (added + 16) * (1 + random_below(&front->random, 4));
    if (added < least) {
      least = added;
      best = piece;
    }
  }
  return best;
}

static void pick_window(Window *window, Front *front, const Layout *layout, int wanted) {
  window->rect = window->pieces[0] = layout->pieces[random_below(&front->random, layout->count)];
  window->count = 1;
  int most = min_int(wanted + WINDOW_SLACK, WINDOW_MOST);
  for (int misses = 0; window->count < min_int(wanted, layout->count) && misses < 2;)
    misses += !close_window(window, layout,
                            rect_union(window->rect, pick_neighbour(front, layout, window->rect)), most);
}

static void add_mark(Axis *axis, int mark, int most) {
  if (axis->count >= most || mark <= axis->marks[0] || mark >= axis->marks[axis->count]) return;
  int place = 1;
  while (axis->marks[place] < mark) place++;
  if (axis->marks[place] == mark) return;
  for (int i = ++axis->count; i > place; i--) axis->marks[i] = axis->marks[i - 1];
  axis->marks[place] = mark;
}

// Marks the upright cuts that part the window's pieces.
static void mark_cuts(Axis *axis, const Window *window, int most) {
  for (int i = 0; i < window->count; i++) {
    Rect piece = window->pieces[i],
         beside = {window->rect.x, piece.y - 1, piece.x - window->rect.x, piece.height + 2};
    for (int j = 0; j < window->count; j++) {
      Rect other = window->pieces[j];
      if (other.x + other.width > piece.x || !overlap(other, beside)) continue;
      add_mark(axis, piece.x, most);
      break;
    }
  }
}

static void mark_evenly(Axis *axis, Front *front, int most) {
  int first = axis->marks[0], length = axis->marks[axis->count] - first, count = most - axis->count;
  int phase = 64 + random_below(&front->random, 128);
  for (int i = 0; i < count; i++) add_mark(axis, first + (i * 256 + phase) * length / (count * 256), most);
}

// The lines for upright cuts: the present ones, and at most `extra` more.
static void choose_lines(Axis *axis, Front *front, const Window *window, int extra, int near) {
  Rect rect = window->rect;
  *axis = (Axis){1, {rect.x, rect.x + rect.width}};
  mark_cuts(axis, window, GRID_MOST);
  Axis cuts = *axis;
  int most = min_int(axis->count + extra, GRID_MOST);
  if (rect.width <= most) {
    for (int x = 1; x < rect.width; x++) add_mark(axis, rect.x + x, most);
    return;
  }
  int reach = max_int(2, rect.width / 20);
  for (int i = 0; i < min_int(near, 3 * (cuts.count - 1)); i++) {
    int step = 1 + random_below(&front->random, 1 + random_below(&front->random, reach));
    add_mark(axis, cuts.marks[1 + random_below(&front->random, cuts.count - 1)] + (i & 1 ? step : -step),
             most);
  }
  mark_evenly(axis, front, most);
}

static void transpose_window(Window *window) {
  window->rect = rect_transposed(window->rect);
  for (int i = 0; i < window->count; i++) window->pieces[i] = rect_transposed(window->pieces[i]);
}

typedef struct {
  const Layout *layout;
  Window window;
  int extra, near; // new lines in each direction, and how many of them lie near a cut
  double price;    // of a piece
} Move;

static bool make_move(Front *front, const Mask *mask, Workshop *workshop, Move *move, Error *error) {
  Rect rect = move->window.rect;
  Axis across, down;
  choose_lines(&across, front, &move->window, move->extra, move->near);
  transpose_window(&move->window);
  choose_lines(&down, front, &move->window, move->extra, move->near);
  int64_t cells = (int64_t)across.count * down.count;
  front->work -=
      1500 + 60 * cells + cells * cells / 4 + 4 * (rect.width + rect.height) + stored_pixels(rect, 0) / 64;

  Rects *trial = &workshop->trial;
  if (!memory_grow(&trial->items, &trial->capacity, (size_t)(move->layout->count + cells), sizeof(Rect),
                   error))
    return false;
  int count =
      grid_solve(workshop->grid, mask, &across, &down, workshop->rules, (float)move->price, trial->items);
  if (count < 0) return true;
  for (int i = 0; i < move->layout->count; i++)
    if (!overlap(move->layout->pieces[i], rect)) trial->items[count++] = move->layout->pieces[i];
  return front_offer(front, trial->items, count, workshop->rules, workshop->price * front->uses, error);
}

static void plan_move(Move *move, Front *front, const Workshop *workshop) {
  double price = workshop->price * front->uses, spread = 1 + 0.3 * random_below(&front->random, 256) / 256;
  move->price = random_below(&front->random, 2) ? price * spread : price / spread;
  if (workshop->manner == SURVEY) {
    move->layout = front->layouts;
    pick_window(&move->window, front, move->layout, WINDOW_MOST);
    move->extra = front->work > SURVEY_WORK ? SURVEY_LINES : SURVEY_LINES / 2;
    move->near = 0;
    return;
  }
  bool polish = workshop->manner == POLISH;
  move->layout = polish || !random_below(&front->random, 8) ? front_within(front, front->allotted)
                                                            : front_cheapest(front, move->price);
  pick_window(&move->window, front, move->layout,
              WINDOW_FEWEST + random_below(&front->random, WINDOW_SPREAD + 1));
  move->extra = MOVE_LINES;
  move->near = random_below(&front->random, MOVE_LINES + 2) + (polish ? 2 : 0);
}

bool front_improve(Front *front, const Mask *mask, Workshop *workshop, Error *error) {
  while (front->work > 0) {
    Move move;
    plan_move(&move, front, workshop);
    if (!make_move(front, mask, workshop, &move, error)) return false;
  }
  return true;
}
