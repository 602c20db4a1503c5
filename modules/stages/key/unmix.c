// Unmixes the pixels that hold both figure and backdrop. Colours here are luma and chroma less the
// backdrop's, so what is seen is simply alpha times the figure's colour. That colour is taken from the
// neighbours, from the solid side outwards, and alpha is the best fit of the two.
#include <string.h>

#include "core/memory.h"
#include "stages/key/matte.h"

typedef struct {
  Vec figure;
  float alpha;
  float trust; // in `figure`: 1 on solid paint, and falling with each pixel that it is handed on
} Guess;

typedef struct {
  Guess guess, next;
  Vec seen, behind; // `behind` as red, green and blue
  float first_alpha;
  int at;
  bool settled;
} Spot;

// The spots to solve come first, in layers by their distance from solid paint; then their neighbours.
enum { LAYERS = 16 };
typedef struct {
  Spot *spots;
  int *index; // of each pixel's spot
  int ends[LAYERS + 1];
} Solver;

static Vec in_gamut(Vec figure, Vec behind) {
  return yuv_of(vec_levels(rgb_of(figure) + behind) - behind);
}

// A veil's opacity by its colour alone.
static float plain_alpha(const Matte *matte, int at) {
  return ramp((float)matte->cover[at] / FULL, matte->tolerance, 1);
}

static Spot first_guess(const Matte *matte, int at) {
  Spot spot = {.seen = matte_difference(matte, at), .behind = vec_of(matte->behind[at]), .at = at};
  Kind kind = (Kind)matte->kind[at];
  if (kind == KIND_SOLID) spot.guess = (Guess){spot.seen, 1, 1};
  if (kind == KIND_SOLID || kind == KIND_CLEAR) return spot;
  float alpha = clamp_float((float)matte->cover[at] / FULL, 0.01f, 1);
  if (kind != KIND_VEIL) alpha += (matte->blur == 0 && matte->purity[at] == FULL ? 1 : P(63, 0.3)) * max_float((float)matte->purity[at] / FULL - alpha, 0);
  spot.first_alpha = alpha;
  spot.guess = (Guess){in_gamut(spot.seen / alpha, spot.behind), alpha, P(40, 0.016) * alpha * alpha * alpha * alpha};
  return spot;
}

// What the 3x3 pixels round a spot say.
typedef struct {
  Vec mean, variance; // of the figure's colour
  Vec blurred;        // what would be seen if the guesses were right and chroma were at half size
  float alpha, trust;
} Around;

static Around look_around(const Matte *matte, const Solver *solver, int at) {
  const float side = P(41, 0.18), corner = side * side, edge = side * (1 - 2 * side);
  const float taps[9] = {corner, edge, corner, edge, 1 - 4 * (corner + edge), edge, corner, edge, corner};
  const float nearness[9] = {P(42, 0.5), 1, P(42, 0.5), 1, P(43, 1.5), 1, P(42, 0.5), 1, P(42, 0.5)};
  Around around = {0};
  Vec total = {1e-12f, 1e-12f, 1e-12f, 1};
#pragma GCC unroll 9
  for (int i = 0; i < 9; i++) {
    const Guess *other = &solver->spots[solver->index[at + (i / 3 - 1) * matte->planes.width + i % 3 - 1]].guess;
    float trust = nearness[i] * other->trust, square = other->alpha * other->alpha;
    // Luma is sharp and follows thin outlines, so any opaque neighbour tells it; chroma comes from within.
    Vec weight = trust * (Vec){P(44, 0.7), 1, 1} + square * square * (Vec){nearness[i] * (P(93, 0.05) + matte->blur)};
    total += weight;
    around.mean += weight * other->figure;
    around.variance += weight * other->figure * other->figure;
    around.blurred += taps[i] * other->alpha * other->figure;
    around.alpha += taps[i] * other->alpha;
    around.trust = max_float(around.trust, other->trust);
  }
  around.mean /= total;
  around.variance = around.variance / total - around.mean * around.mean;
  return around;
}

static Guess refine(const Matte *matte, const Solver *solver, const Spot *spot) {
  const Guess *last = &spot->guess;
  Around around = look_around(matte, solver, spot->at);
  float blur = matte->blur;
  // Give back the chroma that the guesses say was smeared away. Luma had none smeared, and counts for more.
  Vec seen = spot->seen + blur * (last->alpha * last->figure - around.blurred) * (Vec){0, P(49, 1), P(49, 1)};
  Vec noise = 1 + blur * (Vec){P(50, 8), P(51, 120), P(51, 120)};
  Vec variance = around.variance * (Vec){P(45, 1), P(46, 1), P(46, 1)} + (Vec){P(47, 60), P(48, 14), P(48, 14)};
  Vec weighted = around.mean / (noise + last->alpha * last->alpha * variance);
  float evidence = vec_dot(weighted, around.mean) + 1e-6f;
  float alpha = vec_dot(weighted, seen) / evidence;
  Vec misfit = seen - min_float(alpha, 1) * around.mean;
  float foreign = ramp(sqrtf(vec_dot(misfit, misfit / noise)), P(94, 6), P(94, 6) + P(95, 30));
  alpha += (spot->first_alpha - alpha) * foreign;

  // What lies within its own doubt of clear or solid most likely is so.
  float doubt = min_float(1 / sqrtf(evidence), P(52, 0.16));
  alpha = ramp(alpha, P(53, 1) * blur * doubt, 1 - (P(54, 0.75) * blur + P(96, 0.15) * (1 - blur)) * doubt);
  if (matte->kind[spot->at] == KIND_VEIL) {
    float plain = plain_alpha(matte, spot->at);
    float sway = ramp(fabsf(alpha - around.alpha) + P(55, 0.1) * around.trust, P(56, 0.01), P(56, 0.01) + P(57, 0.05));
    alpha = plain + (alpha - plain) * sway;
  }

  Vec miss = seen - alpha * around.mean, freedom = variance * (Vec){P(58, 4), P(59, 2), P(59, 2)};
  Vec figure = around.mean + miss * alpha * freedom / (alpha * alpha * freedom + noise);
  float handed = around.trust * P(61, 1) * min_float(P(62, 0.6) + alpha, 1) / (1 + vec_dot(miss, miss) * P(64, 0.0007));
  return (Guess){in_gamut(figure, spot->behind), alpha, max_float(last->trust, handed)};
}

// Lists the marked pixels in layers, and unmarks them. What no layer reaches goes last.
static int list_in_layers(const Matte *matte, Level *marked, Level *first, int ends[LAYERS + 1]) {
  const Level *kind = matte->kind;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) first[i] = kind[i] == KIND_SOLID;
  plane_filter(&matte->planes, FILTER_GROW, 1, first, first);
  for (int i = 0; i < area; i++) {
    first[i] &= marked[i];
    marked[i] ^= first[i];
  }
  int count = plane_list(&matte->planes, first, matte->list);
  for (int layer = 0, next = 0; layer < LAYERS; layer++) {
    for (ends[layer] = count; next < ends[layer] && layer + 1 < LAYERS; next++) {
      for (int side = 0; side < 4; side++) {
        int to = matte->list[next] + matte->steps[side];
        if (marked[to]) matte->list[count++] = to;
        marked[to] = false;
      }
    }
  }
  return ends[LAYERS] = count + plane_list(&matte->planes, marked, matte->list + count);
}

// Marks the rim, and the parts of veils that are near it or have an edge. The rest needs no solving.
static void mark_mixed(const Matte *matte, Level *restrict mixed) {
  Level *high = matte->scratch[1], *low = matte->scratch[2];
  const Level *kind = matte->kind, steep = (Level)(FULL * P(65, 0.16));
  int area = matte->planes.area;
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->cover, high);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, matte->cover, low);
  for (int i = 0; i < area; i++) high[i] = (Level)((kind[i] == KIND_RIM) | ((Level)(high[i] - low[i]) > steep));
  plane_filter(&matte->planes, FILTER_GROW, 1, high, high);
  for (int i = 0; i < area; i++) mixed[i] = (Level)(high[i] & ((kind[i] == KIND_RIM) | (kind[i] == KIND_VEIL)));
}

static void solve(const Matte *matte, const Solver *solver) {
  for (int round = 0; round < (int)P(60, 3); round++) {
    for (int layer = 0, start = 0; layer <= LAYERS; start = solver->ends[layer++]) {
      Spot *first = solver->spots + start, *end = solver->spots + solver->ends[layer];
      for (Spot *spot = first; spot < end; spot++)
        if (!spot->settled) spot->next = refine(matte, solver, spot);
      for (Spot *spot = first; spot < end; spot++) {
        spot->settled = fabsf(spot->next.alpha - spot->guess.alpha) < P(66, 0.015) && round >= 1;
        spot->guess = spot->next;
      }
    }
  }
}

// Opacity that the picture came with is kept.
static void put(const Matte *matte, int at, Vec rgb, float alpha) {
  int level = level_of(alpha * (float)pixel_alpha(matte->seen[at]));
  if (level == 255 && matte->blur == 0) return;
  matte->seen[at] = level ? vec_pixel(rgb, level) : 0;
}

static void put_the_rest(const Matte *matte, Level *restrict mixed) {
  const Level *kind = matte->kind;
  Pixel *restrict seen = matte->seen;
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    seen[i] = kind[i] == KIND_CLEAR ? 0 : seen[i];
    mixed[i] = (Level)((kind[i] == KIND_VEIL) & !mixed[i]);
  }
  for (int i = 0, count = plane_list(&matte->planes, mixed, matte->list); i < count; i++) {
    int at = matte->list[i];
    Vec behind = vec_of(matte->behind[at]);
    float cover = clamp_float((float)matte->cover[at] / FULL, 0.01f, 1);
    put(matte, at, behind + (vec_of(seen[at]) - behind) / cover, plain_alpha(matte, at));
  }
}

bool matte_unmix(Matte *matte, Error *error) {
  Level *mixed = matte->scratch[0], *marked = matte->scratch[1];
  int area = matte->planes.area;
  Solver solver = {.index = (int *)matte->scratch[3]};
  mark_mixed(matte, mixed);
  memcpy(marked, mixed, (size_t)area * sizeof(Level));
  int solved = list_in_layers(matte, marked, matte->scratch[2], solver.ends);
  plane_filter(&matte->planes, FILTER_GROW, 1, mixed, marked);
  for (int i = 0; i < area; i++) marked[i] ^= mixed[i];
  int count = solved + plane_list(&matte->planes, marked, matte->list + solved);

  size_t bytes = (size_t)count * sizeof(Spot);
  if (!memory_fits(bytes, error) || !(solver.spots = memory_array((size_t)count, sizeof(Spot), error))) return false;
  for (int i = 0; i < count; i++) {
    solver.spots[i] = first_guess(matte, matte->list[i]);
    solver.index[matte->list[i]] = i;
  }
  solve(matte, &solver);
  for (const Spot *spot = solver.spots; spot < solver.spots + solved; spot++)
    if (look_around(matte, &solver, spot->at).alpha < P(67, 0.995)) put(matte, spot->at, rgb_of(spot->guess.figure) + spot->behind, spot->guess.alpha);
  free(solver.spots);
  put_the_rest(matte, mixed);
  return true;
}
