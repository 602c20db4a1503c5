#include "shape/figure.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/pixels.h"

// A part with under 1/SPECK of the largest one's area is a spark, however near it is.
enum { SPECK = 100 };

// A cut-out may lose a thin neck or ankle. Parts are joined over a gap of 1/GAP of the side of a square with
// the largest one's area, and of at least LEAST_GAP pixels.
enum { GAP = 16, LEAST_GAP = 2 };

// Solid pixels side by side. Runs that touch form a tree, whose root is the first of them and holds their
// area.
typedef struct {
  int y, left, right;
  int parent, area;
} Run;

typedef struct {
  Run *items;
  int count;
  size_t capacity;
} Runs;

// Solid is three quarters of the body's own alpha, so that a ghost has a figure and a shadow is not part of
// one. The body's alpha is the upper quartile, with each pixel weighed by its alpha squared: a wide haze
// weighs little.
static int least_solid_alpha(const Image *image, Rect ink) {
  int64_t weights[256] = {0}, total = 0;
  for (int y = ink.y; y < ink.y + ink.height; y++) {
    const Pixel *row = image_row(image, y);
    for (int x = ink.x; x < ink.x + ink.width; x++) weights[pixel_alpha(row[x])]++;
  }
  for (int alpha = 0; alpha < 256; alpha++) total += weights[alpha] *= (int64_t)alpha * alpha;
  int body = 255;
  for (int64_t above = weights[body]; 4 * above < total; above += weights[body]) body--;
  return (3 * body + 3) / 4;
}

static int root_of(Run *runs, int index) {
  while (runs[index].parent != index) index = runs[index].parent = runs[runs[index].parent].parent;
  return index;
}

static void join(Run *runs, int a, int b) {
  a = root_of(runs, a);
  b = root_of(runs, b);
  if (a == b) return;
  runs[max_int(a, b)].parent = min_int(a, b);
  runs[min_int(a, b)].area += runs[max_int(a, b)].area;
}

static bool add_row(Runs *runs, const Image *image, Rect ink, int y, int solid, Error *error) {
  const Pixel *row = image_row(image, y);
  for (int x = ink.x, end = ink.x + ink.width; x < end; x++) {
    if (pixel_alpha(row[x]) < solid) continue;
    int left = x;
    while (x < end && pixel_alpha(row[x]) >= solid) x++;
    if (!memory_grow(&runs->items, &runs->capacity, (size_t)runs->count + 1, sizeof(Run), error))
      return false;
    runs->items[runs->count] = (Run){y, left, x, runs->count, x - left};
    runs->count++;
  }
  return true;
}

// Finds the runs, and joins those that touch by a side or a corner.
static bool find_parts(Runs *runs, const Image *image, Rect ink, Error *error) {
  int solid = least_solid_alpha(image, ink);
  for (int y = ink.y, above = 0; y < ink.y + ink.height; y++) {
    int first = runs->count;
    if (!add_row(runs, image, ink, y, solid, error)) return false;
    Run *all = runs->items;
    for (int here = first; above < first && here < runs->count;) {
      if (all[above].left <= all[here].right && all[here].left <= all[above].right) join(all, above, here);
      if (all[above].right < all[here].right)
        above++;
      else
        here++;
    }
    above = first;
  }
  return true;
}

static int largest_part(const Runs *runs) {
  int best = 0;
  for (int i = 1; i < runs->count; i++)
    if (runs->items[i].parent == i && runs->items[i].area > runs->items[best].area) best = i;
  return best;
}

// Joins the parts that face each other over a narrow gap, along a row or a column.
static bool bridge_gaps(const Runs *runs, int width, Error *error) {
  Run *all = runs->items;
  int most = all[largest_part(runs)].area, gap = max_int((int)sqrt(most) / GAP, LEAST_GAP);
  int *above = memory_array((size_t)width, sizeof *above, error); // each column's last run, counted from 1
  if (!above) return false;
  for (int i = 0, before = -1; i < runs->count; i++) {
    if (all[root_of(all, i)].area < most / SPECK) continue;
    if (before >= 0 && all[before].y == all[i].y && all[i].left - all[before].right <= gap)
      join(all, before, i);
    for (int x = all[i].left, seen = 0; x < all[i].right; x++) {
      if (above[x] && above[x] != seen && all[i].y - all[above[x] - 1].y <= gap + 1)
        join(all, above[x] - 1, i);
      seen = above[x];
      above[x] = i + 1;
    }
    before = i;
  }
  free(above);
  return true;
}

static Rect box_of(const Runs *runs, int root) {
  Run first = runs->items[root];
  int left = first.left, right = first.right, last = first.y;
  for (int i = root; i < runs->count; i++) {
    if (root_of(runs->items, i) != root) continue;
    left = min_int(left, runs->items[i].left);
    right = max_int(right, runs->items[i].right);
    last = runs->items[i].y;
  }
  return (Rect){left, first.y, right - left, last + 1 - first.y};
}

static bool describe(const Runs *runs, bool with_silhouette, Figure *figure, Error *error) {
  int root = largest_part(runs);
  Rect box = figure->box = box_of(runs, root);
  figure->area = runs->items[root].area;
  figure->columns = memory_array((size_t)box.width, sizeof(Column), error);
  if (!figure->columns) return false;
  if (with_silhouette && !image_new(&figure->silhouette, box.width, box.height, error)) return false;
  for (int i = root; i < runs->count; i++) {
    if (root_of(runs->items, i) != root) continue;
    Run run = runs->items[i];
    for (int x = run.left - box.x; x < run.right - box.x; x++) {
      figure->columns[x] = (Column){figure->columns[x].pixels + 1, run.y + 1};
      if (with_silhouette) image_row(&figure->silhouette, run.y - box.y)[x] = pixel_of(255, 255, 255, 255);
    }
  }
  return true;
}

bool figure_find(const Image *image, bool with_silhouette, Figure *figure, Error *error) {
  *figure = (Figure){0};
  Runs runs = {0};
  bool done = find_parts(&runs, image, pixels_ink_box(image, image_rect(image)), error);
  if (done && runs.count > 0)
    done = bridge_gaps(&runs, image->width, error) && describe(&runs, with_silhouette, figure, error);
  free(runs.items);
  return done;
}

void figure_free(Figure *figure) {
  free(figure->columns);
  image_free(&figure->silhouette);
  *figure = (Figure){0};
}
