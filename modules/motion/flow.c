// The flow is found each way, coarse to fine, and both are carried to the time in between. Searching there
// from the start would lose a small moving part: the backdrop behind its path matches just as well.
#include "motion/flow.h"

#include <stdlib.h>

#include "core/memory.h"

// The coarsest pictures are about two patches long.
enum { COARSEST = 20 };

// In levels of difference: what a pixel of disagreement between the two ways costs a vector, and what a
// pixel of motion earns it, since a part that moves usually passes in front of one that does not.
#define DISAGREEMENT 8.0f
#define IN_FRONT 2.0f

static bool flow_from(Field *flow, const Tones *first, const Tones *second, Error *error);

static bool start_from_coarser(Field *flow, const Tones *first, const Tones *second, Error *error) {
  Tones a = {0}, b = {0};
  Field coarse = {0};
  bool done =
      tones_halved(&a, first, error) && tones_halved(&b, second, error) && flow_from(&coarse, &a, &b, error);
  for (int y = 0; done && y < flow->height; y++)
    for (int x = 0; x < flow->width; x++)
      flow->at[y * flow->width + x] = field_sample(&coarse, vector_at(x, y) / 2 - 0.25f) * 2;
  free(a.at);
  free(b.at);
  free(coarse.at);
  return done;
}

static bool flow_from(Field *flow, const Tones *first, const Tones *second, Error *error) {
  return field_new(flow, first->width, first->height, error) &&
         (max_int(first->width, first->height) <= COARSEST ||
          start_from_coarser(flow, first, second, error)) &&
         flow_match(flow, first, second, error) && flow_refine(flow, first, second, 0, error);
}

typedef struct {
  const Tones *tones;
  Field flow; // to the other side
  float time, sign;
} Side;

static float doubt_of(const Side *side, const Side *other, int x, int y) {
  Vector motion = field_get(&side->flow, x, y), end = vector_at(x, y) + motion;
  Tone tone = tones_get(side->tones, x, y);
  return tone_distance(tone, tones_sample(other->tones, end)) +
         DISAGREEMENT * vector_length(motion + field_sample(&other->flow, end)) -
         IN_FRONT * vector_length(motion) * tone[3] / 255;
}

// Each vector lands on the four pixels round its place at that time, and the least doubtful one stays.
static void carry(Field *flow, float *doubts, const Side *side, const Side *other) {
  for (int y = 0; y < flow->height; y++) {
    for (int x = 0; x < flow->width; x++) {
      Vector motion = field_get(&side->flow, x, y), place = vector_at(x, y) + motion * side->time;
      float doubt = doubt_of(side, other, x, y);
      for (int corner = 0; corner < 4; corner++) {
        int column = nearest_int(place[0] - 0.5f) + corner % 2,
            row = nearest_int(place[1] - 0.5f) + corner / 2;
        if (column < 0 || column >= flow->width || row < 0 || row >= flow->height) continue;
        int at = row * flow->width + column;
        if (doubt >= doubts[at]) continue;
        doubts[at] = doubt;
        flow->at[at] = motion * side->sign;
      }
    }
  }
}

bool flow_between(Field *flow, const Tones *first, const Tones *second, float time, Error *error) {
  Side a = {first, {0}, time, 1}, b = {second, {0}, 1 - time, -1};
  int area = first->width * first->height;
  float *doubts = memory_array((size_t)area, sizeof *doubts, error);
  bool done = doubts && field_new(flow, first->width, first->height, error) &&
              flow_from(&a.flow, first, second, error) && flow_from(&b.flow, second, first, error);
  if (done) {
    for (int i = 0; i < area; i++) {
      doubts[i] = INFINITY;
      flow->at[i] = a.flow.at[i] * (1 - time) - b.flow.at[i] * time;
    }
    carry(flow, doubts, &a, &b);
    carry(flow, doubts, &b, &a);
  }
  free(doubts);
  free(a.flow.at);
  free(b.flow.at);
  return done && flow_refine(flow, first, second, time, error);
}
