// Patch matching: each patch tries its neighbours' motion and a few far guesses, and then walks downhill.
#include <stdlib.h>

#include "core/memory.h"
#include "motion/flow.h"

enum { PATCH = 8, STRIDE = 4, FARTHEST_GUESS = 16, MOST_STEPS = 4 };

// In levels of mean difference: what a pixel of departure from the coarser field costs, so that flat colour
// keeps that field; and the difference from which a patch counts as lost, and guesses far.
#define DEPARTURE 1.0f
#define LOST 24.0f

typedef struct {
  Vector expected, best;
  float cost;
} Patch;

typedef struct {
  const Tones *first, *second;
  int columns, rows;
  Patch *patches;
} Matching;

static const Vector AROUND[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

static bool try_motion(const Matching *matching, int column, int row, Vector motion) {
  Patch *patch = &matching->patches[row * matching->columns + column];
  int left = column * STRIDE - PATCH / 2, top = row * STRIDE - PATCH / 2;
  int dx = nearest_int(motion[0]), dy = nearest_int(motion[1]);
  float cost = DEPARTURE * vector_length(vector_at(dx, dy) - patch->expected);
  for (int y = top; y < top + PATCH && cost < patch->cost; y++)
    for (int x = left; x < left + PATCH; x++)
      cost += tone_distance(tones_get(matching->first, x, y), tones_get(matching->second, x + dx, y + dy)) /
              (PATCH * PATCH);
  if (cost >= patch->cost) return false;
  patch->best = vector_at(dx, dy);
  patch->cost = cost;
  return true;
}

// `way` is 1 in a sweep from the top left, and -1 in one from the bottom right.
static void improve(const Matching *matching, int column, int row, int way) {
  const Patch *patch = &matching->patches[row * matching->columns + column];
  if (column - way >= 0 && column - way < matching->columns)
    try_motion(matching, column, row, patch[-way].best);
  if (row - way >= 0 && row - way < matching->rows)
    try_motion(matching, column, row, patch[-way * (ptrdiff_t)matching->columns].best);
  for (int reach = 2; way > 0 && reach <= FARTHEST_GUESS && patch->cost > LOST; reach += (reach + 1) / 2)
    for (int i = 0; i < 8; i++) try_motion(matching, column, row, patch->expected + AROUND[i] * (float)reach);
  bool moved = true;
  for (int step = 0; moved && step < MOST_STEPS; step++) {
    Vector from = patch->best;
    moved = false;
    for (int i = 0; i < 4; i++) moved |= try_motion(matching, column, row, from + AROUND[i]);
  }
}

// The patches that cover a pixel vote, each by how well its motion suits that pixel.
static Vector vote(const Matching *matching, int x, int y) {
  Vector sum = {0};
  float total = 0;
  for (int i = 0; i < 4; i++) {
    const Patch *patch = &matching->patches[(y / STRIDE + i / 2) * matching->columns + x / STRIDE + i % 2];
    Vector motion = vector_length(patch->best - patch->expected) < 0.75f ? patch->expected : patch->best;
    float miss = tone_distance(tones_get(matching->first, x, y),
                               tones_sample(matching->second, vector_at(x, y) + motion));
    float weight = 1 / (LOST * LOST + miss * miss);
    sum += motion * weight;
    total += weight;
  }
  return sum / total;
}

bool flow_match(Field *flow, const Tones *first, const Tones *second, Error *error) {
  int columns = (flow->width - 1) / STRIDE + 2, rows = (flow->height - 1) / STRIDE + 2,
      count = columns * rows;
  Matching matching = {first, second, columns, rows, memory_array((size_t)count, sizeof(Patch), error)};
  if (!matching.patches) return false;
  for (int i = 0; i < count; i++) {
    Vector expected = field_get(flow, i % columns * STRIDE, i / columns * STRIDE);
    matching.patches[i] = (Patch){expected, expected, INFINITY};
    try_motion(&matching, i % columns, i / columns, expected);
    try_motion(&matching, i % columns, i / columns, (Vector){0});
  }
  for (int i = 0; i < count; i++) improve(&matching, i % columns, i / columns, 1);
  for (int i = count - 1; i >= 0; i--) improve(&matching, i % columns, i / columns, -1);
  for (int y = 0; y < flow->height; y++)
    for (int x = 0; x < flow->width; x++) flow->at[y * flow->width + x] = vote(&matching, x, y);
  free(matching.patches);
  return true;
}
