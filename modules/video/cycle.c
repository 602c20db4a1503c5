// A span is a cycle if the picture goes away from its first frame and comes back to it, moving the same way.
#include "video/cycle.h"

#include <math.h>

#include "core/threads.h"

// The most that the gap at a seam may be of the span's reach.
#define CLOSED 0.5f
// In mean steps: a motion that is slower than this has no direction to speak of.
#define AT_REST 0.5f
// In levels: a span that reaches less far shows only a codec's noise.
#define LEAST_REACH 1.0f

// Seams are costly to judge, so in each stretch only this many starts are, those with the least gaps.
enum { SHORTLIST = 6 };
// Reach and step are taken from about this many frames of a long span.
enum { SAMPLES = 32 };

typedef struct {
  const Likeness *clip;
  const CycleWish *wish;
  Cycle *cycles;
} Search;

float cycle_lag_distance(const Likeness *clip, int first, int end, int lag) {
  first = max_int(first, 0);
  end = min_int(end, clip->count - lag);
  float sum = 0;
  for (int i = first; i < end; i++) sum += likeness_distance(clip, i, i + lag);
  return end > first ? sum / (float)(end - first) : INFINITY;
}

static float squared_distance(const Likeness *clip, int a, int b) {
  return likeness_distance(clip, a, b) * likeness_distance(clip, a, b);
}

// A swing passes through each pose twice, once each way. Four distances give the dot product of two motions.
static bool moves_alike(const Likeness *clip, int first, int end, float step) {
  int before = first > 0 ? -1 : 0, after = end + 1 < clip->count ? 1 : 0;
  float along = squared_distance(clip, first + before, end + before) +
                squared_distance(clip, first + after, end + after);
  float against = squared_distance(clip, first + before, end + after) +
                  squared_distance(clip, first + after, end + before);
  float slow = AT_REST * step * (float)(after - before);
  return (along - against) / 2 <= slow * slow;
}

static Cycle extent_of(const Likeness *clip, int first, int length) {
  Cycle cycle = {length, .cut.first = first};
  int samples = 0;
  for (int i = first + 1; i < first + length; i += (1 + length / SAMPLES) | 1, samples++) {
    float apart = likeness_distance(clip, first, i);
    cycle.reach = apart > cycle.reach ? apart : cycle.reach;
    cycle.step += likeness_distance(clip, i - 1, i);
  }
  cycle.step /= (float)samples;
  return cycle;
}

static bool is_closed(const Cycle *cycle) {
  return cycle->reach > LEAST_REACH && cycle->cut.gap < CLOSED * cycle->reach;
}

// What the table of distances tells at little cost.
static Cycle sketch(const Likeness *clip, int first, int length) {
  Cycle cycle = extent_of(clip, first, length);
  cycle.cut.gap = cycle_lag_distance(clip, first - 1, first + 2, length);
  cycle.returns = is_closed(&cycle) && moves_alike(clip, first, first + length, cycle.step);
  return cycle;
}

static Seam seam_at(const Likeness *clip, const Cycle *cycle, int frame) {
  return seam_between((Spot){clip, frame}, (Spot){clip, frame + cycle->length});
}

static bool is_within_bounds(const CycleWish *wish, int first, int length) {
  double time = wish->times[first + length] - wish->times[first];
  return time >= wish->shortest && time <= wish->longest;
}

static bool is_closer(const Cycle *a, const Cycle *b) {
  return !b->length || (a->returns != b->returns ? a->returns : a->cut.gap < b->cut.gap);
}

static Cycle best_start(const Search *search, int from, int to, int length) {
  Cycle shortlist[SHORTLIST] = {0}, best = {0};
  for (int first = from; first < to; first++) {
    if (!is_within_bounds(search->wish, first, length)) continue;
    Cycle cycle = sketch(search->clip, first, length);
    for (int i = 0; i < SHORTLIST && cycle.length; i++) {
      if (!is_closer(&cycle, &shortlist[i])) continue;
      Cycle ousted = shortlist[i];
      shortlist[i] = cycle;
      cycle = ousted;
    }
  }
  for (int i = 0; i < SHORTLIST && shortlist[i].length && (!i || shortlist[i].returns); i++) {
    shortlist[i].cut.seam = seam_at(search->clip, &shortlist[i], shortlist[i].cut.first);
    if (!i || seam_ratio(shortlist[i].cut.seam) < seam_ratio(best.cut.seam)) best = shortlist[i];
  }
  return best;
}

// Half a repeat is the least that tells a true period from a span that merely starts and ends alike.
static void find_echo(const Likeness *clip, Cycle *cycle) {
  int first = cycle->cut.first, length = cycle->length, end = first + length;
  float before = 2 * first >= length ? cycle_lag_distance(clip, first - length, first, length) : INFINITY;
  float after = 2 * (clip->count - end) >= length ? cycle_lag_distance(clip, first, end, length) : INFINITY;
  cycle->echo = fminf(before, after);
  cycle->echoes = cycle->echo < INFINITY;
  if (!cycle->echoes) cycle->echo = cycle_lag_distance(clip, 0, clip->count, length);
}

// Of the places for a morph that touch the cut, the one where the frames lie closest.
static Joint best_morph(const Search *search, const Cycle *cycle) {
  const Likeness *clip = search->clip;
  int overlap = search->wish->overlaps[cycle->length];
  int last = min_int(cycle->cut.first, clip->count - cycle->length - overlap);
  Joint best = {.seam = {0, 1}};
  for (int first = max_int(cycle->cut.first - overlap, 0); overlap && first <= last; first++) {
    float gap = cycle_lag_distance(clip, first, first + overlap, cycle->length);
    if (is_within_bounds(search->wish, first, cycle->length) && (!best.overlap || gap < best.gap))
      best = (Joint){first, overlap, best.seam, gap};
  }
  // Each comparison takes in a frame on either side.
  for (int at = min_int(1, best.overlap / 2); at < best.overlap; at += 3)
    best.seam = seam_worse(best.seam, seam_at(clip, cycle, best.first + at));
  return best;
}

// The gap is by how much the step from the last frame to the first differs from those beside it.
static Cycle whole_clip(const Likeness *clip) {
  int last = clip->count - 1;
  Cycle cycle = extent_of(clip, 0, clip->count);
  float closing = likeness_distance(clip, last, 0);
  float beside = (likeness_distance(clip, 0, 1) + likeness_distance(clip, last - 1, last)) / 2;
  cycle.cut.seam = seam_of_whole(clip);
  cycle.echo = cycle.cut.gap = fabsf(closing - beside);
  cycle.returns = is_closed(&cycle) && closing < cycle.reach;
  return cycle;
}

static bool search_length(void *context, int length, Error *error) {
  (void)error;
  const Search *search = context;
  const Likeness *clip = search->clip;
  Cycle *found = search->cycles + (size_t)length * CYCLE_STRETCHES;
  int starts = length < 2 ? 0 : clip->count - length;
  int stretch = max_int((length + 3) / 4, (starts + CYCLE_STRETCHES - 1) / CYCLE_STRETCHES);
  if (length == clip->count && is_within_bounds(search->wish, 0, length)) *found = whole_clip(clip);
  for (int from = 0; from < starts; from += stretch, found++) {
    *found = best_start(search, from, min_int(from + stretch, starts), length);
    if (!found->length) continue;
    find_echo(clip, found);
    found->morph = best_morph(search, found);
  }
  return true;
}

bool cycle_find(const Likeness *clip, const CycleWish *wish, Cycle *cycles, Error *error) {
  return clip->count < 3 || threads_run(clip->count + 1, search_length, &(Search){clip, wish, cycles}, error);
}
