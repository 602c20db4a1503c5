// A sweep from the top cuts the path into slabs in which no edge starts, ends or crosses another. In a slab
// the inside is a row of trapezoids, whose areas are summed exactly.
#include "paint/raster.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"
#include "core/memory.h"

// Slabs are whole ticks tall, which bounds the work. A tangle gets fewer ticks a pixel, or is refused.
enum { TICKS_MOST = 1024, TICKS_LEAST = 4, WORK_MOST = 1 << 24 };

typedef struct {
  int top, bottom; // in ticks
  double x, slope; // at the top, and a tick
  double key;      // x in the middle of the sweep's tick
  int winding, id;
} Line;

typedef struct {
  int width, height, ticks;
  Line *lines; // by their tops; those before `waiting` have been reached
  Line **active;
  size_t count, waiting, active_count;
  double *steps; // how the coverage changes from each pixel of the row to the next
  int left, right;
} Sweep;

static double clamp(double value, double low, double high) {
  return value < low ? low : value > high ? high : value;
}

static bool choose_ticks(Sweep *sweep, const Path *path, Error *error) {
  double rows = 0, columns = 0;
  for (size_t i = 0; i < path->count; i++) {
    Point from = path->segments[i].from, to = path->segments[i].to;
    rows += fabs(clamp(from.y, 0, sweep->height) - clamp(to.y, 0, sweep->height));
    columns += fabs(clamp(from.x, 0, sweep->width) - clamp(to.x, 0, sweep->width));
  }
  for (sweep->ticks = TICKS_MOST; sweep->ticks >= TICKS_LEAST; sweep->ticks /= 2)
    if (rows * sweep->ticks + columns <= WORK_MOST) return true;
  return fail(error, "the shape's outline is too long to draw at once (%.0f pixels); draw it in parts",
              rows + columns);
}

static void add_line(Sweep *sweep, Segment segment) {
  bool down = segment.from.y < segment.to.y;
  Point upper = down ? segment.from : segment.to, lower = down ? segment.to : segment.from;
  double top = rint(upper.y * sweep->ticks), bottom = rint(lower.y * sweep->ticks);
  double end = (double)sweep->height * sweep->ticks;
  Line line = {(int)clamp(top, 0, end), (int)clamp(bottom, 0, end), .winding = down ? 1 : -1};
  if (line.top == line.bottom) return;
  line.slope = (lower.x - upper.x) / (bottom - top);
  line.x = upper.x + line.slope * (line.top - top);
  line.id = (int)sweep->count;
  sweep->lines[sweep->count++] = line;
}

static double x_at(const Line *line, double tick) {
  return line->x + line->slope * (tick - line->top);
}

// Both orders are total, so the sums do not depend on how qsort treats ties.
static int by_top(const void *first, const void *second) {
  const Line *a = first, *b = second;
  return a->top != b->top ? a->top - b->top : a->id - b->id;
}

static int by_key(const void *first, const void *second) {
  const Line *a = *(Line *const *)first, *b = *(Line *const *)second;
  return a->key < b->key ? -1 : a->key > b->key ? 1 : a->id - b->id;
}

// Leaves the lines that pass through the tick in `active`, from left to right.
static void update_active(Sweep *sweep, int tick) {
  while (sweep->waiting < sweep->count && sweep->lines[sweep->waiting].top <= tick)
    sweep->active[sweep->active_count++] = &sweep->lines[sweep->waiting++];
  size_t kept = 0;
  bool sorted = true;
  for (size_t i = 0; i < sweep->active_count; i++) {
    Line *line = sweep->active[i];
    if (line->bottom <= tick) continue;
    line->key = x_at(line, tick + 0.5);
    sorted = sorted && (kept == 0 || sweep->active[kept - 1]->key <= line->key);
    sweep->active[kept++] = line;
  }
  sweep->active_count = kept;
  if (!sorted) qsort((void *)sweep->active, kept, sizeof(Line *), by_key);
}

// The first crossing is always one of neighbours.
static int slab_end(const Sweep *sweep, int tick, int end) {
  if (sweep->waiting < sweep->count) end = min_int(end, sweep->lines[sweep->waiting].top);
  for (size_t i = 0; i < sweep->active_count; i++) {
    const Line *line = sweep->active[i], *before = sweep->active[i > 0 ? i - 1 : 0];
    end = min_int(end, line->bottom);
    if (before->slope <= line->slope) continue;
    double crossing = tick + 0.5 + (line->key - before->key) / (before->slope - line->slope);
    if (crossing < end) end = max_int(tick + 1, (int)crossing);
  }
  return end;
}

// Covers, to that height, all that lies right of x.
static void add_step(Sweep *sweep, double x, double height) {
  int column = (int)x;
  sweep->steps[column] += height * (column + 1 - x);
  sweep->steps[column + 1] += height * (x - column);
  sweep->left = min_int(sweep->left, column);
  sweep->right = max_int(sweep->right, column + 2);
}

// The same for an edge that slants between two values of x.
static void add_slant(Sweep *sweep, double from, double to, double height) {
  double low = from < to ? from : to, high = from < to ? to : from, width = sweep->width;
  if (high - low < 1e-9 || high <= 0 || low >= width) {
    add_step(sweep, clamp(low, 0, width), height);
    return;
  }
  double rise = height / (high - low);
  if (low < 0) add_step(sweep, 0, -low * rise);
  if (high > width) add_step(sweep, width, (high - width) * rise);
  low = clamp(low, 0, width);
  high = clamp(high, 0, width);
  for (int column = (int)low; column < high; column++) {
    double enter = clamp(column, low, high), leave = clamp(column + 1, low, high);
    add_step(sweep, (enter + leave) / 2, (leave - enter) * rise);
  }
}

static void add_slab(Sweep *sweep, int top, int bottom) {
  double height = (double)(bottom - top) / sweep->ticks;
  int winding = 0;
  for (size_t i = 0; i < sweep->active_count; i++) {
    const Line *line = sweep->active[i];
    bool enters = winding == 0;
    winding += line->winding;
    if (enters || winding == 0)
      add_slant(sweep, x_at(line, top), x_at(line, bottom), enters ? height : -height);
  }
}

static void sweep_row(Sweep *sweep, int y, RowSink *sink, void *context) {
  sweep->left = sweep->width;
  sweep->right = 0;
  for (int tick = y * sweep->ticks, row_end = tick + sweep->ticks; tick < row_end;) {
    update_active(sweep, tick);
    int end = slab_end(sweep, tick, row_end);
    add_slab(sweep, tick, end);
    tick = end;
  }
  double sum = 0;
  for (int x = sweep->left; x < sweep->right; x++) {
    sum += sweep->steps[x];
    sweep->steps[x] = sum < 1e-6 ? 0 : sum > 1 - 1e-6 ? 1 : sum;
  }
  sink(context, y, sweep->left, clamp_int(sweep->right, sweep->left, sweep->width), sweep->steps);
  for (int x = sweep->left; x < sweep->right; x++) sweep->steps[x] = 0;
}

bool raster_path(const Path *path, int width, int height, RowSink *sink, void *context, Error *error) {
  if (path->failed) return fail(error, "%s", path->error.message);
  Sweep sweep = {.width = width, .height = height};
  if (!choose_ticks(&sweep, path, error)) return false;
  sweep.lines = memory_array(path->count, sizeof(Line), error);
  sweep.active = (Line **)memory_array(path->count, sizeof(Line *), error);
  sweep.steps = memory_array((size_t)width + 2, sizeof(double), error);
  bool ok = sweep.lines && sweep.active && sweep.steps;
  if (ok) {
    for (size_t i = 0; i < path->count; i++) add_line(&sweep, path->segments[i]);
    qsort(sweep.lines, sweep.count, sizeof(Line), by_top);
    for (int y = 0; y < height; y++) sweep_row(&sweep, y, sink, context);
  }
  free(sweep.lines);
  free((void *)sweep.active);
  free(sweep.steps);
  return ok;
}
