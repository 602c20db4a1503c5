#include "cells/pitch.h"

#include <math.h>

// The ratio of one tried pitch to the next; and the steps by which a cell's sides may differ, about 15%.
#define STEP 1.005
enum { MOST_STEPS = 840, ASPECT_STEPS = 28 };
// In units of fit, for each step. Square cells are likelier. A grid of half the pitch fits sharp edges as
// well as the true one, so the larger is favoured, by 0.04 an octave.
#define ASPECT_COST 0.004
#define SIZE_GAIN 0.0003
// Art without a grid reaches a fit of about CHANCE / sqrt(lines), and regular patterns in it add a little.
#define CHANCE 1.6
#define LEAST_FIT 0.2
#define LEAST_LINES 5.0

double pitch_wave(double turns) {
  double away = 2 * fabs(turns - floor(turns + 0.5));
  return 1 - 2 * away * away * (3 - 2 * away);
}

void repeats_add(Repeats *repeats, const Edges *edges) {
  int bins = edges_bins(edges);
  double total = 0;
  for (int i = 0; i < bins; i++) {
    const float *from = edges->weights + i;
    if (*from == 0) continue;
    for (int lag = 0, lags = min_int(PITCH_LAGS, bins - i); lag < lags; lag++)
      repeats->pairs[lag] += (double)*from * from[lag];
    total += *from;
  }
  repeats->squared_weight += total * total;
}

// Pairs within one line say nothing of the pitch, and far pairs count less, as cells are uneven.
static double fit_at(const Repeats *repeats, double pitch) {
  double bins = pitch * EDGE_BINS, sum = 0, total = 0;
  for (int lag = (int)(bins / 2) + 1; lag < PITCH_LAGS && lag < bins * PITCH_REACH; lag++) {
    double cells = lag / bins, weight = repeats->pairs[lag] * (PITCH_REACH - cells);
    sum += weight * pitch_wave(cells);
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}

static double lines_at(const Repeats *repeats, double pitch) {
  double within = repeats->pairs[0];
  for (int lag = 1; lag < pitch * EDGE_BINS / 2; lag++) within += 2 * repeats->pairs[lag];
  return within > 0 ? repeats->squared_weight / within : 0;
}

Pitch pitch_find(const Repeats repeats[2], double least, double most) {
  double pitches[MOST_STEPS], fits[2][MOST_STEPS], best = -INFINITY;
  int count = 0;
  do {
    pitches[count] = count ? pitches[count - 1] * STEP : least;
    for (int axis = 0; axis < 2; axis++) fits[axis][count] = fit_at(&repeats[axis], pitches[count]);
  } while (++count < MOST_STEPS && pitches[count - 1] * STEP <= most);
  Pitch found = {{least, least}};
  for (int x = 0; x < count; x++)
    for (int y = max_int(x - ASPECT_STEPS, 0); y < min_int(x + ASPECT_STEPS + 1, count); y++) {
      double fit = (fits[0][x] + fits[1][y]) / 2;
      double worth = fit - ASPECT_COST * fabs((double)x - y) + SIZE_GAIN * min_int(x, y);
      if (worth <= best) continue;
      best = worth;
      found = (Pitch){{pitches[x], pitches[y]}, fit};
    }
  for (int axis = 0; axis < 2; axis++) found.lines += lines_at(&repeats[axis], found.along[axis]);
  return found;
}

bool pitch_is_sure(Pitch pitch) {
  return pitch.lines >= LEAST_LINES && pitch.fit >= LEAST_FIT + CHANCE / sqrt(pitch.lines);
}
