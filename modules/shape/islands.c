#include "shape/islands.h"

#include <stdlib.h>

#include "core/memory.h"

typedef struct {
  const Image *image;
  Pixel *labels;
  Pixel *spare; // first a queue of pixels, then each pixel's nearest inked one
  Chart *chart;
} Survey;

// A pixel's place in one word. Sides are at most 2^15, so NOWHERE is no place.
#define NOWHERE UINT32_MAX

static Pixel place_of(int x, int y) {
  return (Pixel)y << 16 | (Pixel)x;
}

static int place_x(Pixel place) {
  return (int)(place & 0xffff);
}

static int place_y(Pixel place) {
  return (int)(place >> 16);
}

static size_t index_of(const Survey *survey, int x, int y) {
  return (size_t)y * (size_t)survey->image->width + (size_t)x;
}

static Pixel label_at(const Survey *survey, Pixel place) {
  return survey->labels[index_of(survey, place_x(place), place_y(place))];
}

static int64_t squared_distance(Pixel a, Pixel b) {
  int64_t x = place_x(a) - place_x(b), y = place_y(a) - place_y(b);
  return x * x + y * y;
}

// Spreads the labels of the queued pixels, breadth first, over those more opaque than `floor`. Returns the
// queue's new end.
static size_t flood(const Survey *survey, size_t next, size_t end, int floor) {
  const Image *image = survey->image;
  for (; next < end; next++) {
    Pixel from = survey->spare[next], label = label_at(survey, from);
    for (int y = max_int(place_y(from) - 1, 0); y <= min_int(place_y(from) + 1, image->height - 1); y++)
      for (int x = max_int(place_x(from) - 1, 0); x <= min_int(place_x(from) + 1, image->width - 1); x++) {
        size_t index = index_of(survey, x, y);
        if (survey->labels[index] || pixel_alpha(image->pixels[index]) <= floor) continue;
        survey->labels[index] = label;
        survey->spare[end++] = place_of(x, y);
      }
  }
  return end;
}

// Makes an island of each patch above `floor` that has no label yet.
static bool label_patches(const Survey *survey, int floor, bool faint, size_t *queued, Error *error) {
  Chart *chart = survey->chart;
  for (int y = 0; y < survey->image->height; y++)
    for (int x = 0; x < survey->image->width; x++) {
      size_t index = index_of(survey, x, y);
      if (survey->labels[index] || pixel_alpha(survey->image->pixels[index]) <= floor) continue;
      if (!memory_grow(&chart->islands, &chart->capacity, chart->count + 1, sizeof(Island), error))
        return false;
      chart->islands[chart->count++] = (Island){{x, y, 1, 1}, 0, faint};
      survey->labels[index] = (Pixel)chart->count;
      survey->spare[*queued] = place_of(x, y);
      *queued = flood(survey, *queued, *queued + 1, floor);
    }
  return true;
}

static void include(Island *island, int x, int y) {
  Rect box = island->box;
  int left = min_int(box.x, x), top = min_int(box.y, y);
  island->box =
      (Rect){left, top, max_int(box.x + box.width, x + 1) - left, max_int(box.y + box.height, y + 1) - top};
  island->ink++;
}

// Sizes the islands, and makes each inked pixel its own nearest.
static void measure(const Survey *survey) {
  for (int y = 0; y < survey->image->height; y++)
    for (int x = 0; x < survey->image->width; x++) {
      Pixel label = survey->labels[index_of(survey, x, y)];
      survey->spare[index_of(survey, x, y)] = label ? place_of(x, y) : NOWHERE;
      if (label) include(&survey->chart->islands[label - 1], x, y);
    }
}

static void adopt_if_nearer(const Survey *survey, int x, int y, int from_x, int from_y) {
  if (from_x < 0 || from_x >= survey->image->width || from_y < 0 || from_y >= survey->image->height) return;
  Pixel *nearest = &survey->spare[index_of(survey, x, y)], here = place_of(x, y);
  Pixel offered = survey->spare[index_of(survey, from_x, from_y)];
  if (offered == NOWHERE || offered == *nearest) return;
  if (*nearest == NOWHERE || squared_distance(here, offered) < squared_distance(here, *nearest))
    *nearest = offered;
}

// One half of a vector distance transform: a step of 1 sweeps down the image, and -1 up.
static void spread_nearest(const Survey *survey, int step) {
  int width = survey->image->width, height = survey->image->height;
  for (int y = step > 0 ? 0 : height - 1; y >= 0 && y < height; y += step) {
    for (int x = 0; x < width; x++) {
      adopt_if_nearer(survey, x, y, x, y - step);
      adopt_if_nearer(survey, x, y, x - 1, y);
    }
    for (int x = width - 1; x >= 0; x--) adopt_if_nearer(survey, x, y, x + 1, y);
  }
}

static bool add_strait(const Survey *survey, Pixel a, Pixel b, Error *error) {
  int label_a = (int)label_at(survey, a), label_b = (int)label_at(survey, b);
  if (label_a == label_b) return true;
  Chart *chart = survey->chart;
  if (!memory_grow(&chart->straits, &chart->strait_capacity, chart->strait_count + 1, sizeof(Strait), error))
    return false;
  chart->straits[chart->strait_count++] =
      (Strait){min_int(label_a, label_b), max_int(label_a, label_b), squared_distance(a, b)};
  return true;
}

static int compare_labels(const Strait *a, const Strait *b) {
  return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static int compare_widths(const Strait *a, const Strait *b) {
  return (a->squared > b->squared) - (a->squared < b->squared);
}

static int by_labels(const void *a, const void *b) {
  return compare_labels(a, b) ? compare_labels(a, b) : compare_widths(a, b);
}

static int by_width(const void *a, const void *b) {
  return compare_widths(a, b) ? compare_widths(a, b) : compare_labels(a, b);
}

static void keep_narrowest(Chart *chart) {
  if (chart->strait_count == 0) return;
  qsort(chart->straits, chart->strait_count, sizeof(Strait), by_labels);
  size_t kept = 1;
  for (size_t i = 1; i < chart->strait_count; i++)
    if (compare_labels(&chart->straits[i], &chart->straits[kept - 1]))
      chart->straits[kept++] = chart->straits[i];
  chart->strait_count = kept;
  qsort(chart->straits, kept, sizeof(Strait), by_width);
}

// A strait lies wherever two pixels side by side are nearest to different islands.
static bool find_straits(const Survey *survey, Error *error) {
  spread_nearest(survey, 1);
  spread_nearest(survey, -1);
  for (int y = 0; y < survey->image->height; y++)
    for (int x = 0; x < survey->image->width; x++) {
      Pixel here = survey->spare[index_of(survey, x, y)];
      if (x > 0 && !add_strait(survey, here, survey->spare[index_of(survey, x - 1, y)], error)) return false;
      if (y > 0 && !add_strait(survey, here, survey->spare[index_of(survey, x, y - 1)], error)) return false;
    }
  keep_narrowest(survey->chart);
  return true;
}

static bool survey_all(const Survey *survey, int shore, bool with_straits, Error *error) {
  size_t queued = 0;
  if (!label_patches(survey, shore, false, &queued, error)) return false;
  queued = flood(survey, 0, queued, 0);
  if (!label_patches(survey, 0, true, &queued, error)) return false;
  measure(survey);
  return !with_straits || survey->chart->count < 2 || find_straits(survey, error);
}

bool islands_find(const Image *image, int shore, bool with_straits, Image *labels, Chart *chart,
                  Error *error) {
  Image spare = {0};
  bool done = image_new(labels, image->width, image->height, error) &&
              image_new_raw(&spare, image->width, image->height, error) &&
              survey_all(&(Survey){image, labels->pixels, spare.pixels, chart}, shore, with_straits, error);
  image_free(&spare);
  return done;
}

void chart_free(Chart *chart) {
  free(chart->islands);
  free(chart->straits);
  *chart = (Chart){0};
}

void islands_copy(Image *target, int x, int y, const Image *image, const Image *labels, Pixel label,
                  Rect from) {
  int right = x - from.x, down = y - from.y;
  from = rect_intersection(rect_intersection(from, image_rect(image)), image_rect(labels));
  from = rect_intersection(from, (Rect){-right, -down, target->width, target->height});
  for (int row = from.y; row < from.y + from.height; row++)
    for (int column = from.x; column < from.x + from.width; column++)
      if (image_row(labels, row)[column] == label)
        image_row(target, row + down)[column + right] = image_row(image, row)[column];
}
