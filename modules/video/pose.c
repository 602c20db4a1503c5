#include "video/pose.h"

#include <math.h>
#include <stdlib.h>

#include "core/threads.h"

typedef struct {
  const Likeness *clip, *other;
  bool moves[LIKENESS_MOST_TILES]; // in either clip
  float still;                     // what the other tiles add to summed_powers
  float *distances;                // a row for each frame of the clip
} Matching;

static float *row_of(const Matching *matching, int frame) {
  return matching->distances + (size_t)frame * (size_t)matching->other->count;
}

// The fourth power, so that a thing held in one hand counts for more than a slight shift of the whole figure.
static float summed_powers(const Matching *matching, int frame, int other, bool moving) {
  float sum = 0;
  for (int tile = 0; tile < matching->clip->columns * matching->clip->rows; tile++) {
    if (matching->moves[tile] != moving) continue;
    float apart = likeness_tile_distance(matching->clip, frame, matching->other, other, tile);
    sum += apart * apart * apart * apart;
  }
  return sum;
}

static bool measure_row(void *context, int frame, Error *error) {
  (void)error;
  const Matching *matching = context;
  for (int i = 0; i < matching->other->count; i++)
    row_of(matching, frame)[i] = sqrtf(sqrtf(matching->still + summed_powers(matching, frame, i, true)));
  return true;
}

// The frames after them count too, so that a pose is matched with one that moves the same way.
static Match nearest(const Matching *matching, int frame, float mean) {
  Match best = {0, INFINITY, {0, 1}};
  for (int i = 0; i < matching->other->count; i++) {
    int next = frame + 1 < matching->clip->count && i + 1 < matching->other->count;
    float apart = (row_of(matching, frame)[i] + row_of(matching, frame + next)[i + next]) / 2;
    if (apart < best.apart) best = (Match){i, apart, best.seam};
  }
  best.apart = mean > 0 ? best.apart / mean : 0;
  best.seam = seam_between((Spot){matching->clip, frame}, (Spot){matching->other, best.frame});
  return best;
}

bool pose_matches(const Likeness *clip, const Likeness *other, Match *matches, Error *error) {
  size_t pairs = (size_t)clip->count * (size_t)other->count;
  Matching matching = {clip, other, .distances = memory_array(pairs, sizeof(float), error)};
  for (int i = 0; i < clip->moving_count; i++) matching.moves[clip->moving[i]] = true;
  for (int i = 0; i < other->moving_count; i++) matching.moves[other->moving[i]] = true;
  matching.still = summed_powers(&matching, 0, 0, false);
  bool done = matching.distances && threads_run(clip->count, measure_row, &matching, error);
  double sum = 0;
  for (size_t i = 0; done && i < pairs; i++) sum += matching.distances[i];
  for (int frame = 0; done && frame < clip->count; frame++)
    matches[frame] = nearest(&matching, frame, (float)(sum / (double)pairs));
  free(matching.distances);
  return done;
}
