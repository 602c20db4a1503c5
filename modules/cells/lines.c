#include "cells/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cells/pitch.h"
#include "core/memory.h"

// In cells: how far an edge may lie from its line, and by how much a cell may be wider or narrower.
#define NEAR 0.25
#define UNEVEN 0.4
// A cell that is a quarter too wide costs about what a line on a typical edge gains.
#define STIFFNESS 14.0
// A line is shown by edges if it has this share of a typical line's weight, and stands out of its
// surroundings.
#define FAINTEST 0.02
#define CONTRAST 2.0
// The pitch that is given counts as much as so many measured cells.
#define TRUST 3.0

typedef struct {
  double weight, worth;
  int from;
} Place;

static int cells_in(double distance, double pitch) {
  return (int)floor(distance / pitch + 0.5);
}

// Short gaps first: their cells can be counted with a rough pitch, and make it good enough for the longer
// ones.
static double refined_pitch(const double *marks, int count, double given) {
  double pitch = given;
  for (int longest = 2; longest <= 128; longest *= 4) {
    double length = TRUST * given, cells = TRUST;
    for (int i = 1; i < count; i++) {
      int between = max_int(cells_in(marks[i] - marks[i - 1], pitch), 1);
      if (between > longest) continue;
      length += marks[i] - marks[i - 1];
      cells += between;
    }
    pitch = length / cells;
  }
  return pitch;
}

// Marks are the places of the lines that edges show, in rising order; there is room for two.
static bool fill_between(double *marks, int count, int length, double pitch, Lines *lines, Error *error) {
  if (count == 0) {
    marks[count++] = 0;
    marks[count++] = length;
  }
  int before = cells_in(marks[0], pitch), after = cells_in(length - marks[count - 1], pitch), inner = 0;
  for (int i = 1; i < count; i++) inner += max_int(cells_in(marks[i] - marks[i - 1], pitch), 1);
  if (before + inner + after == 0) after = 1;
  *lines = (Lines){before + inner + after, NULL, before, before + inner, pitch};
  lines->at = memory_array((size_t)lines->cells + 1, sizeof(double), error);
  if (!lines->at) return false;
  double *at = lines->at;
  // A margin of about whole cells is taken to be just that, so that its lines do not drift.
  double start = marks[0] - before * pitch, end = marks[count - 1] + after * pitch;
  if (fabs(start) < NEAR * pitch) start = 0;
  if (fabs(end - length) < NEAR * pitch) end = length;
  for (int k = 0; k < before; k++) *at++ = start + (marks[0] - start) * k / before;
  for (int i = 1; i < count; i++) {
    double gap = marks[i] - marks[i - 1];
    for (int k = 0, cells = max_int(cells_in(gap, pitch), 1); k < cells; k++)
      *at++ = marks[i - 1] + gap * k / cells;
  }
  *at++ = marks[count - 1];
  for (int k = 1; k <= after; k++) *at++ = marks[count - 1] + (end - marks[count - 1]) * k / after;
  return true;
}

bool lines_through(const Edges *edges, double pitch, Lines *lines, Error *error) {
  double *marks = memory_array((size_t)edges->length + 2, sizeof *marks, error);
  if (!marks) return false;
  int count = 0;
  for (int at = 1; at < edges->length; at++)
    if (edges->weights[(size_t)at * EDGE_BINS] > 0) marks[count++] = at;
  bool done = fill_between(marks, count, edges->length, refined_pitch(marks, count, pitch), lines, error);
  free(marks);
  return done;
}

// The weight of the edges near a bin, and their middle in pixels.
static double weight_near(const Edges *edges, int bin, double reach, double *middle) {
  double sum = 0, moment = 0;
  for (int i = max_int(bin - (int)reach, 0); i <= min_int(bin + (int)reach, edges_bins(edges) - 1); i++) {
    double weight = edges->weights[i] * (1 - abs(i - bin) / (reach + 1));
    sum += weight;
    moment += weight * i;
  }
  *middle = (sum > 0 ? moment / sum : bin) / EDGE_BINS;
  return sum;
}

// Returns the weight of a typical line.
static double weigh_places(const Edges *edges, double step, Place *places) {
  double sum = 0, total = 0, middle = 0;
  for (int i = 0; i < edges_bins(edges); i++) {
    places[i].weight = weight_near(edges, i, NEAR * step, &middle);
    sum += edges->weights[i] * places[i].weight;
    total += edges->weights[i];
  }
  return total > 0 ? sum / total : 1;
}

// Dynamic programming over the place of the line before. Returns the last line of the best chain.
static int best_chain(Place *places, int bins, double step, double typical) {
  int shortest = (int)ceil(step * (1 - UNEVEN)), longest = (int)(step * (1 + UNEVEN)), end = bins - 1;
  for (int i = 0; i < bins; i++) {
    double best = i <= step ? 0 : -INFINITY;
    places[i].from = -1;
    for (int gap = shortest; gap <= min_int(longest, i); gap++) {
      double off = gap / step - 1, worth = places[i - gap].worth - STIFFNESS * off * off;
      if (worth <= best) continue;
      best = worth;
      places[i].from = i - gap;
    }
    places[i].worth = best + sqrt(places[i].weight / typical);
  }
  for (int i = max_int(bins - 1 - (int)step, 0); i < bins; i++)
    if (places[i].worth > places[end].worth) end = i;
  return end;
}

bool lines_follow(const Edges *edges, double pitch, Lines *lines, Error *error) {
  int bins = edges_bins(edges), room = edges->length + 2, count = 0;
  Place *places = memory_array((size_t)bins, sizeof *places, error);
  double *marks = memory_array((size_t)room, sizeof *marks, error);
  bool done = places && marks;
  if (done) {
    double step = pitch * EDGE_BINS, typical = weigh_places(edges, step, places);
    int half = (int)(step / 2);
    for (int i = best_chain(places, bins, step, typical); i >= 0; i = places[i].from) {
      double around = fmin(places[max_int(i - half, 0)].weight, places[min_int(i + half, bins - 1)].weight);
      if (places[i].weight > FAINTEST * typical + CONTRAST * around)
        weight_near(edges, i, NEAR * step, &marks[room - ++count]);
    }
    memmove(marks, marks + room - count, (size_t)count * sizeof *marks);
    done = fill_between(marks, count, edges->length, refined_pitch(marks, count, pitch), lines, error);
  }
  free(places);
  free(marks);
  return done;
}

bool lines_respace(Lines *lines, int length, double pitch, Error *error) {
  Lines spaced;
  if (!fill_between(lines->at + lines->first, lines->last - lines->first + 1, length, pitch, &spaced, error))
    return false;
  free(lines->at);
  *lines = spaced;
  return true;
}

bool lines_copy(const Lines *from, Lines *to, Error *error) {
  double *at = memory_array((size_t)from->cells + 1, sizeof *at, error);
  if (!at) return false;
  memcpy(at, from->at, ((size_t)from->cells + 1) * sizeof *at);
  free(to->at);
  *to = *from;
  to->at = at;
  return true;
}

// A place in cells. `cell` is where the search starts and ends, for places that come in rising order.
static double in_cells(const Lines *lines, double place, int *cell) {
  while (*cell < lines->cells - 1 && lines->at[*cell + 1] <= place) ++*cell;
  return *cell + (place - lines->at[*cell]) / (lines->at[*cell + 1] - lines->at[*cell]);
}

double lines_misfit(const Lines *lines, const Edges *edges) {
  double sum = 0, total = 0;
  for (int i = 0, cell = 0; i < edges_bins(edges); i++) {
    sum += edges->weights[i] * (1 - pitch_wave(in_cells(lines, (double)i / EDGE_BINS, &cell))) / 2;
    total += edges->weights[i];
  }
  return total > 0 ? sum / total : 0;
}

int lines_shift(const Lines *lines, const Lines *others) {
  double sum = 0;
  for (int k = lines->first, cell = 0; k <= lines->last; k++)
    sum += in_cells(others, lines->at[k], &cell) - k;
  return (int)floor(sum / (lines->last - lines->first + 1) + 0.5);
}
