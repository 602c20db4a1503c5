#include "stages/hold/match.h"

#include <math.h>

#include "core/memory.h"
#include "core/threads.h"
#include "stages/hold/sketch.h"

enum {
  LOOK_BACK = 512,    // the earlier frames among which one of the same weight and spread is looked for
  NEAR = 2,           // pixels: how far noise may move the edge of a box
  OFFSET_MOST = 4096, // of a frame in the shared space
};

// Of a frame's ink: what a shift must gain over none. A figure that moves by fractions of a pixel now and
// then gains a little by chance, but the offsets would add up, and its poses would no longer meet when they
// come back.
#define FRAME_GAIN 0.25F
#define CLIP_GAIN 0.1F

// The sums of the channels in each column of a frame's box, or in each row.
typedef struct {
  int64_t *sums;
  int start, length;
  double weight, spread;
} Profile;

typedef struct {
  int frame, x, y; // the shift that lays this frame on that one
  float gain;      // as a part of the ink
} Link;

typedef struct {
  Profile profiles[2];
  int first;         // of its clip
  Link still, moved; // the best without a shift, and with or without
} Match;

typedef struct {
  Shot *shots;
  Match *matches;
  int step;
  float worth;
} Matching;

static void measure_spread(Profile *profile) {
  double first = 0, second = 0;
  for (int i = 0; i < profile->length; i++) {
    profile->weight += (double)profile->sums[i];
    first += (double)profile->sums[i] * i;
    second += (double)profile->sums[i] * i * i;
  }
  first /= profile->weight;
  profile->spread = second / profile->weight - first * first + 1;
}

static bool take_profiles(void *context, int index, Error *error) {
  const Matching *matching = context;
  const Shot *shot = &matching->shots[index];
  Profile *profiles = matching->matches[index].profiles;
  Rect box = shot->box;
  int64_t *sums = memory_array((size_t)box.width + (size_t)box.height, sizeof *sums, error);
  if (!sums) return false;
  profiles[0] = (Profile){sums, box.x, box.width};
  profiles[1] = (Profile){sums + box.width, box.y, box.height};
  for (int y = 0; y < box.height; y++) {
    const Pixel *row = image_row(&shot->frame->image, box.y + y) + box.x;
    int64_t total = 0;
    for (int x = 0; x < box.width; x++) {
      int value = (pixel_channel(row[x], 0) + pixel_channel(row[x], 1) + pixel_channel(row[x], 2) + 64) *
                  pixel_alpha(row[x]);
      sums[x] += value;
      total += value;
    }
    sums[box.width + y] = total;
  }
  measure_spread(&profiles[0]);
  measure_spread(&profiles[1]);
  return true;
}

static int64_t overlap(const Profile *moving, const Profile *fixed, int shift) {
  int offset = moving->start + shift - fixed->start;
  int64_t sum = 0;
  for (int i = max_int(-offset, 0); i < min_int(moving->length, fixed->length - offset); i++)
    sum += moving->sums[i] < fixed->sums[i + offset] ? moving->sums[i] : fixed->sums[i + offset];
  return sum;
}

// A limb may move one edge of the box, so the shifts of both edges are tried.
static int best_shift(const Profile *moving, const Profile *fixed) {
  const int edges[2] = {fixed->start - moving->start,
                        fixed->start + fixed->length - moving->start - moving->length};
  int best = 0;
  int64_t most = overlap(moving, fixed, 0);
  for (int edge = 0; edge < 2; edge++)
    for (int shift = edges[edge] - NEAR; shift <= edges[edge] + NEAR; shift++) {
      int64_t sum = overlap(moving, fixed, shift);
      best = sum > most ? shift : best;
      most = sum > most ? sum : most;
    }
  return best;
}

// By what a shift does not change.
static int most_alike(const Match *matches, int index) {
  const Profile *own = matches[index].profiles;
  int best = index - 1;
  double least = INFINITY;
  for (int i = index - 2; i >= max_int(index - LOOK_BACK, 0); i--) {
    const Profile *other = matches[i].profiles;
    double distance = fabs(other[0].weight / own[0].weight - 1) + fabs(other[0].spread / own[0].spread - 1) +
                      fabs(other[1].spread / own[1].spread - 1);
    best = distance < least ? i : best;
    least = distance < least ? distance : least;
  }
  return best;
}

static bool weigh_link(const Matching *matching, const Sketch *own, Link *link, Error *error) {
  Shot shot = matching->shots[link->frame];
  shot.x = -link->x;
  shot.y = -link->y;
  Sketch other;
  if (!sketch_new(&other, &shot, matching->step, error)) return false;
  link->gain = sketch_gain(own, &other, matching->worth) / (float)max_int(own->ink, 1);
  free(other.tiles);
  return true;
}

static bool match_shot(void *context, int index, Error *error) {
  const Matching *matching = context;
  Match *match = &matching->matches[index];
  if (!index) return true;
  // The takes of one character often start from one pose.
  const int others[2] = {match->first < index ? index - 1 : match[-1].first,
                         most_alike(matching->matches, index)};
  Sketch own;
  bool ok = sketch_new(&own, &matching->shots[index], matching->step, error);
  for (int i = 0; ok && i < 2; i++) {
    if (i && others[1] == others[0]) break;
    const Profile *profiles = matching->matches[others[i]].profiles;
    Link still = {others[i]};
    Link moved = {others[i], best_shift(&match->profiles[0], &profiles[0]),
                  best_shift(&match->profiles[1], &profiles[1])};
    ok = weigh_link(matching, &own, &still, error) &&
         (!(moved.x || moved.y) || weigh_link(matching, &own, &moved, error));
    if (!i || still.gain > match->still.gain) match->still = still;
    if (moved.gain > match->moved.gain) match->moved = moved;
  }
  if (match->moved.gain < match->still.gain + FRAME_GAIN) match->moved = match->still;
  free(own.tiles);
  return ok;
}

static void place_clip(Shot *shots, const Match *matches, int first, int length) {
  float gain = 0;
  for (int i = first; i < first + length; i++) gain += matches[i].moved.gain - matches[i].still.gain;
  bool moves = gain > CLIP_GAIN * (float)length;
  shots[first].like = first;
  for (int i = max_int(first, 1); i < first + length; i++) {
    Link link = moves || i == first ? matches[i].moved : matches[i].still;
    if (i > first) shots[i].like = link.frame;
    if (i > first && !moves) link = (Link){first};
    int x = shots[link.frame].x + link.x, y = shots[link.frame].y + link.y;
    if ((i == first && link.gain < FRAME_GAIN) || max_int(abs(x), abs(y)) > OFFSET_MOST) continue;
    shots[i].x = x;
    shots[i].y = y;
  }
}

bool match_shots(Shot *shots, int count, float worth, Error *error) {
  // These sketches only choose among a few links, so they can be rough.
  Matching matching = {shots, memory_array((size_t)count, sizeof(Match), error),
                       2 * sketch_step(shots, count) + 1, worth};
  if (!matching.matches) return false;
  for (int i = 1; i < count; i++)
    matching.matches[i].first =
        shots[i].frame->clip == shots[i - 1].frame->clip ? matching.matches[i - 1].first : i;
  bool ok =
      threads_run(count, take_profiles, &matching, error) && threads_run(count, match_shot, &matching, error);
  for (int first = 0, length; ok && first < count; first += length) {
    length = clip_length(shots + first, count - first);
    place_clip(shots, matching.matches, first, length);
  }
  for (int i = 0; i < count; i++) free(matching.matches[i].profiles[0].sums);
  free(matching.matches);
  return ok;
}
