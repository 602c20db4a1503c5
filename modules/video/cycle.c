// A span is a cycle if the picture goes away from its first frame and comes back to it, moving the same way.
#include "video/cycle.h"

#include <stdlib.h>

// The most that a seam may be of the span's reach, its greatest distance from its first frame.
#define CLOSED 0.4
// The least that a span's reach may be of any closed span's: a twitch during a pause is not the cycle.
#define LIVELY 0.5
// What the match of the frames farther from the seam counts for. It tells a true period, pauses included,
// from a span that merely starts and ends at rest.
#define SURROUNDINGS 0.25

typedef struct {
  const Likeness *likeness;
  int count;
  double *reach; // of the span that starts at each frame
  double *sums;  // running sums of the distances at one lag
} Search;

static double distance(const Search *search, int a, int b) {
  return likeness_distance(search->likeness, a, b);
}

static double larger(double a, double b) {
  return a > b ? a : b;
}

// The mean distance from a frame to the one `lag` later, over the frames from `first` to `last`.
static double lag_distance(const Search *search, int first, int last, int lag) {
  double sum = 0;
  for (int i = first; i + lag <= last; i++) sum += distance(search, i, i + lag);
  return sum / (last - lag - first + 1);
}

// A swing passes through each pose twice, once each way.
static bool moves_alike(const Search *search, int first, int end) {
  int before = first > 0 ? -1 : 0, after = end + 1 < search->count ? 1 : 0;
  return distance(search, first + before, end + before) + distance(search, first + after, end + after) <=
         distance(search, first + before, end + after) + distance(search, first + after, end + before);
}

// The mean of the current lag's distances within `radius` of a frame.
static double mean_around(const Search *search, int lag, int frame, int radius) {
  int low = max_int(frame - radius, 0), high = min_int(frame + radius + 1, search->count - lag);
  return (search->sums[high] - search->sums[low]) / (high - low);
}

typedef struct {
  int shortest, longest;
  double least_reach;
} Bounds;

// The closed span with the best seam. `widest` becomes the greatest reach of any closed span.
static Cycle best_span(const Search *search, Bounds bounds, double *widest) {
  Cycle best = {0};
  double best_score = 0;
  for (int i = 0; i < search->count; i++) search->reach[i] = 0;
  for (int lag = 2; lag <= min_int(bounds.longest, search->count - 1); lag++) {
    for (int i = 0; i + lag < search->count; i++) {
      search->sums[i + 1] = search->sums[i] + distance(search, i, i + lag);
      search->reach[i] = larger(search->reach[i], distance(search, i, i + lag - 1));
    }
    for (int i = 0; lag >= bounds.shortest && i + lag < search->count; i++) {
      double seam = mean_around(search, lag, i, 1), reach = search->reach[i];
      if (reach <= bounds.least_reach || seam > CLOSED * reach || !moves_alike(search, i, i + lag)) continue;
      *widest = larger(*widest, reach);
      double score = seam + SURROUNDINGS * mean_around(search, lag, i, lag);
      if (best.length && score >= best_score) continue;
      best = (Cycle){i, lag, distance(search, i, i + lag)};
      best_score = score;
    }
  }
  return best;
}

// Whether the last frame leads into the first as any frame leads into the next.
static bool is_loop(const Search *search) {
  int last = search->count - 1;
  double reach = 0;
  for (int i = 1; i < last; i++) reach = larger(reach, distance(search, 0, i));
  double step = larger(larger(distance(search, 0, 1), distance(search, last - 1, last)),
                       lag_distance(search, 0, last, 1));
  double closing = distance(search, last, 0);
  return closing <= 1.5 * step && closing < 2 * CLOSED * reach;
}

// In a clip of exactly one cycle the last frame is near the first, but as its neighbour and not as its
// repeat.
static bool is_mere_neighbour(const Search *search, Cycle cycle) {
  int end = cycle.first + cycle.length;
  double step = (distance(search, cycle.first, cycle.first + 1) + distance(search, end - 1, end)) / 2;
  return 2 * cycle.length > search->count && cycle.seam > 0.5 * step;
}

// Several cycles in a row can close better than one, when the period is no whole number of frames. Gives that
// period, or 0. Its match must be as good as the rounding allows: the two halves of a walk are only similar.
static int inner_period(const Search *search, Cycle cycle, double seam) {
  int last = min_int(cycle.first + cycle.length, search->count - 1);
  double step = lag_distance(search, cycle.first, last, 1), peak = step;
  for (int lag = 2; lag <= cycle.length / 2; lag++) {
    double apart = lag_distance(search, cycle.first, last, lag);
    int repeats = (cycle.length + lag / 2) / lag;
    double rounding = (double)abs(cycle.length - repeats * lag) / repeats;
    if (rounding <= 0.5 && apart <= CLOSED * peak && apart <= 2 * seam + 1.5 * rounding * step + 0.05 * peak)
      return lag;
    peak = larger(peak, apart);
  }
  return 0;
}

static Cycle find(const Search *search) {
  double widest = 0;
  best_span(search, (Bounds){2, search->count, 0}, &widest);
  Cycle cycle = best_span(search, (Bounds){2, search->count, LIVELY * widest}, &widest);
  double seam = cycle.seam;
  if ((!cycle.length || is_mere_neighbour(search, cycle)) && is_loop(search))
    cycle = (Cycle){0, search->count, distance(search, search->count - 1, 0)};
  if (!cycle.length) return cycle;
  int period = inner_period(search, cycle, seam);
  Cycle single =
      period ? best_span(search, (Bounds){period - 1, period + 1, LIVELY * widest}, &widest) : cycle;
  if (single.length) cycle = single;
  cycle.step = lag_distance(search, cycle.first, cycle.first + cycle.length - 1, 1);
  return cycle;
}

bool cycle_find(const Likeness *likeness, Cycle *cycle, Error *error) {
  *cycle = (Cycle){0};
  if (likeness->count < 3) return true;
  double *room = memory_array(2 * (size_t)likeness->count, sizeof *room, error);
  if (!room) return false;
  *cycle = find(&(Search){likeness, likeness->count, room, room + likeness->count});
  free(room);
  return true;
}
