// The bodies are the peaks of the ink's thickness. A flood from them then meets at the weakest joints.
#include "shape/bodies.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

enum {
  STRAIGHT = 5, // a step to the side, and one to a corner, in the unit of thickness
  DIAGONAL = 7,
  LEVELS = 4096, // of thickness and of strength; more is cut off
  FINE = 8,      // steps of strength to one of thickness
  LOOK = 4,      // how far round a pixel to look for a body that it abuts, in its own thicknesses
  CONTRAST = 64, // levels between two colours that are surely two things
  THIN = 10,     // a joint that is so many times weaker than a body is no flank or limb
  WAYS = 8,
};

static const int WAY_X[WAYS] = {-1, 0, -1, 1, 1, 0, 1, -1}, WAY_Y[WAYS] = {0, -1, -1, -1, 0, 1, 1, 1};

// Pixels are listed by their index plus one, so that 0 ends a list. A root of `parent` describes its set.
typedef struct {
  int next, parent, area;
  uint16_t thickness, peak, saddle;
} Spot;

typedef struct {
  const Image *image;
  BodyRule rule;
  Spot *spots;
  Pixel *labels;
  int firm; // the strength above which all joints are alike
  int count, first[LEVELS], last[LEVELS];
} Relief;

// The inked pixel so many steps away in one of the eight ways, or -1.
static int beside(const Relief *relief, int at, int way, int steps) {
  const Image *image = relief->image;
  int x = at % image->width + WAY_X[way] * steps, y = at / image->width + WAY_Y[way] * steps;
  if (x < 0 || y < 0 || x >= image->width || y >= image->height) return -1;
  return pixel_alpha(image_row(image, y)[x]) ? y * image->width + x : -1;
}

static int thickness_at(const Relief *relief, int at) {
  return at < 0 ? 0 : relief->spots[at].thickness;
}

static int step_of(int way) {
  return WAY_X[way] && WAY_Y[way] ? DIAGONAL : STRAIGHT;
}

// One half of a chamfer distance transform. The first four ways look back, and the others ahead.
static void sweep(Relief *relief, bool back) {
  for (int i = 0; i < relief->count; i++) {
    int at = back ? relief->count - 1 - i : i, least = back ? relief->spots[at].thickness : LEVELS - 1;
    if (pixel_alpha(relief->image->pixels[at]) <= relief->rule.shore) continue;
    for (int way = back ? WAYS / 2 : 0; way < (back ? WAYS : WAYS / 2); way++)
      least = min_int(least, thickness_at(relief, beside(relief, at, way, 1)) + step_of(way));
    relief->spots[at].thickness = (uint16_t)least;
  }
}

static void enqueue(Relief *relief, int level, int at) {
  relief->spots[at].next = 0;
  *(relief->first[level] ? &relief->spots[relief->last[level] - 1].next : &relief->first[level]) = at + 1;
  relief->last[level] = at + 1;
}

static int dequeue(Relief *relief, int level) {
  int at = relief->first[level] - 1;
  relief->first[level] = relief->spots[at].next;
  return at;
}

static Spot *root_of(const Relief *relief, int at) {
  Spot *spots = relief->spots;
  while (spots[at].parent != at) at = spots[at].parent = spots[spots[at].parent].parent;
  return &spots[at];
}

// Each pixel joins the peak that it climbs to, so that a peak's area is whole before any two are weighed.
static void gather_peaks(Relief *relief) {
  for (int at = 0; at < relief->count; at++) {
    Spot *spot = &relief->spots[at];
    spot->parent = at;
    spot->peak = spot->thickness;
    for (int way = 0; spot->thickness && way < WAYS; way++) {
      int other = beside(relief, at, way, 1);
      if (thickness_at(relief, other) > thickness_at(relief, spot->parent)) spot->parent = other;
    }
    if (spot->thickness) enqueue(relief, spot->thickness, at);
  }
  for (int at = 0; at < relief->count; at++) root_of(relief, at)->area += relief->spots[at].thickness > 0;
}

static void weigh(const Relief *relief, Spot *a, Spot *b, int level) {
  bool is_neck = 100 * level <= relief->rule.neck * min_int(a->peak, b->peak);
  if (is_neck && min_int(a->area, b->area) >= relief->rule.least) {
    a->saddle = (uint16_t)max_int(a->saddle, level);
    b->saddle = (uint16_t)max_int(b->saddle, level);
    return;
  }
  b->parent = a->parent;
  a->area += b->area;
  a->peak = (uint16_t)max_int(a->peak, b->peak);
  a->saddle = (uint16_t)max_int(a->saddle, b->saddle);
}

// Joins the peaks across the thickest joints first, until only bodies are left.
static void join_peaks(Relief *relief) {
  for (int level = LEVELS - 1; level > 0; level--)
    while (relief->first[level]) {
      int at = dequeue(relief, level);
      for (int way = 0; way < WAYS; way++) {
        int other = beside(relief, at, way, 1);
        if (thickness_at(relief, other) >= level && root_of(relief, at) != root_of(relief, other))
          weigh(relief, root_of(relief, at), root_of(relief, other), level);
      }
    }
}

// A limb tapers from its own body, but meets another head on. So a joint is weak where it is thin, where
// something far thicker is near, and where the colour changes.
static int strength_of(const Relief *relief, int at) {
  const Pixel *pixels = relief->image->pixels;
  int own = relief->spots[at].thickness, near = max_int(own, 1), contrast = 0;
  for (int way = 0; way < WAYS; way++) {
    int next = beside(relief, at, way, 1), far = beside(relief, at, way, LOOK * own / step_of(way) + 1);
    near = max_int(near, thickness_at(relief, far));
    for (int channel = 0; next >= 0 && channel < 3; channel++)
      contrast =
          max_int(contrast, abs(pixel_channel(pixels[at], channel) - pixel_channel(pixels[next], channel)));
  }
  int whole = (int)(FINE * own * sqrt((double)own / near));
  return min_int(whole - whole * min_int(contrast, CONTRAST) / (4 * CONTRAST), relief->firm);
}

// Labels the thick middle of each body. A root then holds its label, negated, in place of its area.
static bool seed(Relief *relief, Chart *chart, Error *error) {
  for (int at = 0; at < relief->count; at++) {
    Spot *root = root_of(relief, at);
    if (!root->saddle || 2 * relief->spots[at].thickness < root->peak + root->saddle) continue;
    if (root->area > 0) {
      if (!memory_grow(&chart->islands, &chart->capacity, chart->count + 1, sizeof(Island), error))
        return false;
      chart->islands[chart->count++] = (Island){0};
      root->area = -(int)chart->count;
    }
    if (relief->rule.halfway) relief->firm = min_int(relief->firm, FINE * root->peak / THIN);
    relief->labels[at] = (Pixel)-root->area;
    enqueue(relief, LEVELS - 1, at);
  }
  return true;
}

static void flood(Relief *relief, Chart *chart) {
  for (int level = LEVELS - 1; level >= 0; level--)
    while (relief->first[level]) {
      int at = dequeue(relief, level), width = relief->image->width;
      Island *body = &chart->islands[relief->labels[at] - 1];
      body->box = rect_union(body->box, (Rect){at % width, at / width, 1, 1});
      body->ink++;
      for (int way = 0; way < WAYS; way++) {
        int other = beside(relief, at, way, 1);
        if (other < 0 || relief->labels[other]) continue;
        relief->labels[other] = relief->labels[at];
        enqueue(relief, min_int(level, strength_of(relief, other)), other);
      }
    }
}

static bool survey(Relief *relief, Chart *chart, Error *error) {
  sweep(relief, false);
  sweep(relief, true);
  gather_peaks(relief);
  join_peaks(relief);
  if (!seed(relief, chart, error)) return false;
  flood(relief, chart);
  return true;
}

bool bodies_find(const Image *image, BodyRule rule, Image *labels, Chart *chart, Error *error) {
  size_t bytes = image_area(image) * sizeof(Spot);
  if (!image_new(labels, image->width, image->height, error) || !memory_reserve(bytes, error)) return false;
  Relief relief = {image,          rule,       memory_array(image_area(image), sizeof(Spot), error),
                   labels->pixels, LEVELS - 1, (int)image_area(image)};
  bool done = relief.spots && survey(&relief, chart, error);
  free(relief.spots);
  memory_release(bytes);
  return done;
}
