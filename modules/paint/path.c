#include "paint/path.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

// How far, in pixels, a chord may lie from its arc: a quarter of one step of alpha.
static const double FLATNESS = 1.0 / 1024;
// Points nearer than this give a line no direction.
static const double SAME_POINT = 1e-9;

static Point along(Point from, Point direction, double distance) {
  return (Point){from.x + direction.x * distance, from.y + direction.y * distance};
}

// Turns clockwise, on the screen, by the angle of a unit vector.
static Point rotated(Point point, Point by) {
  return (Point){point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x};
}

// Cosine and sine by their series, since libm's differ from one system to the next.
static Point unit_vector(double turns) {
  double angle = 2 * M_PI * (turns - round(turns));
  Point sum = {1, 0}, term = {1, 0};
  for (int n = 1; n < 30; n++) {
    term = rotated(term, (Point){0, angle / n});
    sum = along(sum, term, 1);
  }
  return sum;
}

static int chords_in_quarter(double radius) {
  return 1 + (int)(M_PI / 4 * sqrt(radius / (2 * FLATNESS)));
}

static void add_segment(Path *path, Point from, Point to) {
  if (path->failed) return;
  if (path->count == PATH_EDGES) {
    path->failed = !fail(&path->error, "the shape has over %d edges; draw it in parts", PATH_EDGES);
    return;
  }
  path->failed =
      !memory_grow(&path->segments, &path->capacity, path->count + 1, sizeof(Segment), &path->error);
  if (!path->failed) path->segments[path->count++] = (Segment){from, to};
}

static void move_pen(Path *path, Point to) {
  if (path->pen_down)
    add_segment(path, path->pen, to);
  else
    path->start = to;
  path->pen = to;
  path->pen_down = true;
}

static void close_loop(Path *path) {
  if (path->pen_down) add_segment(path, path->pen, path->start);
  path->pen_down = false;
}

// Turns the segments from `first` on into a hole.
static void reverse_from(Path *path, size_t first) {
  for (size_t i = first; i < path->count; i++)
    path->segments[i] = (Segment){path->segments[i].to, path->segments[i].from};
}

// The pen of a stroke or a corner: its radius, and the turn that one chord of its arcs makes.
typedef struct {
  double radius;
  Point chord;
} Nib;

static Nib nib_of(double radius) {
  return (Nib){radius, unit_vector(0.25 / chords_in_quarter(radius))};
}

// Goes clockwise from one unit vector to another, at most half a turn on.
static void add_arc(Path *path, Point centre, Nib nib, Point from, Point to) {
  move_pen(path, along(centre, from, nib.radius));
  for (Point at = rotated(from, nib.chord); at.x * to.y - at.y * to.x > 0; at = rotated(at, nib.chord))
    move_pen(path, along(centre, at, nib.radius));
  move_pen(path, along(centre, to, nib.radius));
}

static void add_rounded_box(Path *path, Point corner, Point size, double grow, double radius) {
  double left = corner.x - grow, right = corner.x + size.x + grow;
  double top = corner.y - grow, bottom = corner.y + size.y + grow;
  if (left >= right || top >= bottom) return;
  Nib nib = nib_of(radius);
  add_arc(path, (Point){right - radius, bottom - radius}, nib, (Point){1, 0}, (Point){0, 1});
  add_arc(path, (Point){left + radius, bottom - radius}, nib, (Point){0, 1}, (Point){-1, 0});
  add_arc(path, (Point){left + radius, top + radius}, nib, (Point){-1, 0}, (Point){0, -1});
  add_arc(path, (Point){right - radius, top + radius}, nib, (Point){0, -1}, (Point){1, 0});
  close_loop(path);
}

void path_rectangle(Path *path, Point corner, Point size, double radius, double stroke) {
  double half = stroke / 2;
  radius = fmin(radius, fmin(size.x, size.y) / 2);
  add_rounded_box(path, corner, size, half, radius > 0 ? radius + half : 0);
  if (stroke == 0) return;
  size_t hole = path->count;
  add_rounded_box(path, corner, size, -half, fmax(radius - half, 0));
  reverse_from(path, hole);
}

// One side of a stroke, as far as it has got.
typedef struct {
  Point at, normal;
  bool begun;
} Side;

// The inner side of a bend goes by way of the point itself. The outline is then the sum of a box for each
// stretch and a wedge for each bend, all wound one way, however short the stretches are.
static void extend_side(Path *path, Side *side, Nib nib, Point to) {
  double dx = to.x - side->at.x, dy = to.y - side->at.y, length = sqrt(dx * dx + dy * dy);
  if (length < SAME_POINT || path->failed) return;
  Point normal = {dy / length, -dx / length};
  if (side->begun && side->normal.x * normal.y - side->normal.y * normal.x >= 0)
    add_arc(path, side->at, nib, side->normal, normal);
  else if (side->begun)
    move_pen(path, side->at);
  move_pen(path, along(side->at, normal, nib.radius));
  move_pen(path, along(to, normal, nib.radius));
  *side = (Side){to, normal, true};
}

// `stops` is the count, or one more for a line that returns to its first point.
static void add_stroke(Path *path, const Point *points, size_t count, size_t stops, double width,
                       bool round) {
  if (count == 0) return;
  Nib nib = nib_of(width / 2);
  for (int back = 0; back < 2; back++) {
    Side side = {points[back ? (stops - 1) % count : 0], {0, back ? 1 : -1}, false};
    for (size_t i = 1; i < stops; i++)
      extend_side(path, &side, nib, points[(back ? stops - 1 - i : i) % count]);
    if (round) add_arc(path, side.at, nib, side.normal, (Point){-side.normal.x, -side.normal.y});
  }
  close_loop(path);
}

void path_line(Path *path, const Point *points, size_t count, double width, bool round_ends) {
  add_stroke(path, points, count, count, width, round_ends);
}

void path_polygon(Path *path, const Point *points, size_t count, double stroke) {
  if (stroke > 0) {
    add_stroke(path, points, count, count + 1, stroke, true);
    return;
  }
  for (size_t i = 0; i < count; i++) move_pen(path, points[i]);
  close_loop(path);
}

void path_ellipse(Path *path, Point centre, Point radii, double degrees, double stroke) {
  if (radii.x == radii.y && radii.x > 0) {
    path_rectangle(path, along(centre, radii, -1), along(radii, radii, 1), radii.x, stroke);
    return;
  }
  size_t count = 4 * (size_t)chords_in_quarter(fmax(radii.x, radii.y));
  Point *points = memory_array(count, sizeof *points, &path->error);
  if (!points) {
    path->failed = true;
    return;
  }
  Point tilt = unit_vector(degrees / 360), chord = unit_vector(1 / (double)count), at = {1, 0};
  for (size_t i = 0; i < count; i++, at = rotated(at, chord))
    points[i] = along(centre, rotated((Point){at.x * radii.x, at.y * radii.y}, tilt), 1);
  path_polygon(path, points, count, stroke);
  free(points);
}

void path_free(Path *path) {
  free(path->segments);
  path->segments = NULL;
  path->count = path->capacity = 0;
}
