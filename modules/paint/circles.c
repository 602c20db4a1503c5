// Centres are tried in rounds. A round passes over centres with less room than its least radius, which starts
// high with a high bias and falls to the smallest, so large circles get their places first.
#include "paint/circles.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

// Tries in a round, for each square of its least radius and half the gap. The last round fills the holes.
enum { TRIES = 2, LAST_TRIES = 8, MOST_TRIES = 1 << 23 };
static const double ROUND_SHRINK = 0.8;

typedef struct {
  double x, y, radius;
} Circle;

// One of a cell's circles. Links count from 1, and 0 ends a list.
typedef struct {
  int circle, next;
} Link;

// The spatial index: a grid whose cells list each circle whose box, with the gap, touches them.
typedef struct {
  CircleSettings settings;
  uint64_t random;
  Circle *circles;
  Link *links;
  size_t count, capacity, link_count, link_capacity;
  int *cells, columns;
  double pitch;
} Packing;

// SplitMix64, as a number from 0 up to 1.
static double next_random(Packing *packing) {
  uint64_t bits = packing->random += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// For an index that is less than one length out of range.
static int wrapped(int index, int length) {
  return index < 0 ? index + length : index >= length ? index - length : index;
}

static int *cell_at(const Packing *packing, int column, int row) {
  int columns = packing->columns;
  return &packing->cells[wrapped(row, columns) * columns + wrapped(column, columns)];
}

static double wrapped_distance(double from, double to, double size) {
  double distance = fabs(from - to);
  return distance > size / 2 ? size - distance : distance;
}

static void shrink_to_fit(const Packing *packing, int column, int row, Circle *circle) {
  for (int link = *cell_at(packing, column, row); link; link = packing->links[link - 1].next) {
    const Circle *other = &packing->circles[packing->links[link - 1].circle];
    double dx = wrapped_distance(circle->x, other->x, packing->settings.size);
    double dy = wrapped_distance(circle->y, other->y, packing->settings.size);
    double room = sqrt(dx * dx + dy * dy) - other->radius - packing->settings.gap;
    if (room < circle->radius) circle->radius = room;
  }
}

// Cuts the radius to the room that there is, looking at ever wider rings of cells. Most tries fail in the
// first.
static bool fit(const Packing *packing, Circle *circle, double least) {
  int column = (int)(circle->x / packing->pitch), row = (int)(circle->y / packing->pitch);
  shrink_to_fit(packing, column, row, circle);
  for (int ring = 1; circle->radius >= least && (ring - 1) * packing->pitch < circle->radius; ring++) {
    for (int step = -ring; step < ring; step++) {
      shrink_to_fit(packing, column + step, row - ring, circle);
      shrink_to_fit(packing, column + ring, row + step, circle);
      shrink_to_fit(packing, column - step, row + ring, circle);
      shrink_to_fit(packing, column - ring, row - step, circle);
    }
  }
  return circle->radius >= least;
}

static bool add_circle(Packing *packing, Circle circle, Error *error) {
  double reach = circle.radius + packing->settings.gap, pitch = packing->pitch;
  int left = (int)floor((circle.x - reach) / pitch), top = (int)floor((circle.y - reach) / pitch);
  int span = min_int((int)(2 * reach / pitch) + 2, packing->columns);
  size_t links = packing->link_count + (size_t)span * (size_t)span;
  if (!memory_grow(&packing->circles, &packing->capacity, packing->count + 1, sizeof(Circle), error) ||
      !memory_grow(&packing->links, &packing->link_capacity, links, sizeof(Link), error))
    return false;
  for (int row = top; row < top + span; row++) {
    for (int column = left; column < left + span; column++) {
      int *cell = cell_at(packing, column, row);
      packing->links[packing->link_count++] = (Link){(int)packing->count, *cell};
      *cell = (int)packing->link_count;
    }
  }
  packing->circles[packing->count++] = circle;
  return true;
}

static bool try_round(Packing *packing, double least, int density, Error *error) {
  const CircleSettings *settings = &packing->settings;
  double across = settings->size / (least + settings->gap / 2);
  double spread = (1 - settings->bias) * (settings->max_radius - settings->min_radius);
  for (int tries = (int)fmin(density * across * across, MOST_TRIES); tries > 0; tries--) {
    Circle circle;
    circle.x = next_random(packing) * settings->size;
    circle.y = next_random(packing) * settings->size;
    circle.radius = fmax(least, settings->max_radius - spread * next_random(packing));
    if (fit(packing, &circle, least) && !add_circle(packing, circle, error)) return false;
  }
  return true;
}

static bool place_circles(Packing *packing, Error *error) {
  const CircleSettings *settings = &packing->settings;
  // With at least four columns, no ring or box reaches a whole texture away.
  packing->columns = max_int(4, (int)(settings->size / (3 * settings->min_radius + settings->gap)));
  packing->pitch = (double)settings->size / packing->columns;
  packing->cells = memory_array((size_t)packing->columns * (size_t)packing->columns, sizeof(int), error);
  if (!packing->cells) return false;
  double least = settings->min_radius + settings->bias * (settings->max_radius - settings->min_radius);
  while (least > settings->min_radius) {
    if (!try_round(packing, least, TRIES, error)) return false;
    least *= ROUND_SHRINK;
  }
  return try_round(packing, settings->min_radius, LAST_TRIES, error);
}

static void paint_circle(const Image *image, Circle circle, int id) {
  for (int y = (int)floor(circle.y - circle.radius); y < circle.y + circle.radius; y++) {
    Pixel *row = image_row(image, wrapped(y, image->height));
    double v = (y + 0.5 - circle.y) / circle.radius;
    for (int x = (int)floor(circle.x - circle.radius); x < circle.x + circle.radius; x++) {
      double u = (x + 0.5 - circle.x) / circle.radius, out = sqrt(u * u + v * v);
      if (out >= 1) continue;
      row[wrapped(x, image->width)] =
          pixel_of((int)(128 + 127.5 * u), (int)(128 + 127.5 * v), id, max_int(1, (int)(255.5 - 255 * out)));
    }
  }
}

static bool settings_ok(const CircleSettings *settings) {
  return settings->min_radius >= 1 && settings->max_radius >= settings->min_radius && settings->gap >= 0 &&
         settings->bias >= 0 && settings->bias <= 1 &&
         2 * settings->min_radius + settings->gap <= settings->size &&
         settings->size <= CIRCLES_FINEST * settings->min_radius;
}

bool circles_texture(const CircleSettings *settings, Image *image, int *count, Error *error) {
  if (!settings_ok(settings)) return fail(error, "circles with these radii, gap and bias cannot be packed");
  if (!image_new(image, settings->size, settings->size, error)) return false;
  Packing packing = {.settings = *settings, .random = settings->seed};
  // A circle is its own neighbour in the next tile.
  packing.settings.max_radius = fmin(settings->max_radius, (settings->size - settings->gap) / 2);
  bool ok = place_circles(&packing, error);
  for (size_t i = 0; ok && i < packing.count; i++)
    paint_circle(image, packing.circles[i], (int)(256 * next_random(&packing)));
  if (!ok) image_free(image);
  *count = (int)packing.count;
  free(packing.circles);
  free(packing.links);
  free(packing.cells);
  return ok;
}
