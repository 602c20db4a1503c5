// A codec's errors make a sharp edge ragged, differently in each frame. The true edge is a smooth curve, so
// opacity is blurred and then sharpened again: that evens it along the edge, and keeps its slope across it.
#include "stages/key/spot.h"

enum { OUTSIDE = -1 }; // the opacity of the padding

typedef struct {
  const Matte *matte;
  const Solver *solver;
  const Level *solved;
  Level *alpha, *blurred;
} Contour;

static void fill_alpha(const Contour *contour) {
  const Matte *matte = contour->matte;
  const Level *kind = matte->kind, *cover = matte->cover;
  Level *restrict alpha = contour->alpha, *restrict blurred = contour->blurred;
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level veil = level_min(level_max(cover[i], 0), FULL), own = (Level)(kind[i] == KIND_VEIL ? veil : FULL);
    own = (Level)(kind[i] == KIND_CLEAR ? 0 : own);
    alpha[i] = blurred[i] = (Level)(kind[i] == KIND_BEYOND ? OUTSIDE : own);
  }
  const Spot *spots = contour->solver->spots;
  for (const Spot *spot = spots; spot < spots + contour->solver->solved; spot++)
    alpha[spot->at] = blurred[spot->at] = (Level)(spot->guess.alpha * FULL);
}

static int row_sum(const Level *middle) {
  return middle[-1] + 2 * middle[0] + middle[1];
}

static float alpha_beside(const Contour *contour, int at, float x, float y) {
  int left = (int)(x + 3) - 3, top = (int)(y + 3) - 3, width = contour->matte->planes.width;
  const Level *above = contour->alpha + at + (ptrdiff_t)top * width + left, *below = above + width;
  x -= (float)left, y -= (float)top;
  return ((float)above[0] * (1 - x) + (float)above[1] * x) * (1 - y) +
         ((float)below[0] * (1 - x) + (float)below[1] * x) * y;
}

// What the coding did to the figure's sharp edges, measured along their middle.
typedef struct {
  float ragged; // the median of how much opacity wavers along them, out of 1
  float steep;  // the mean rise in cover over two pixels across them; 0.6 or more unless chroma is smeared
} Damage;

static Damage measure_damage(const Contour *contour) {
  enum { SAMPLES = 768, BINS = 128 };
  const Solver *solver = contour->solver;
  float rise = 0;
  int counts[BINS] = {0}, total = 0, width = contour->matte->planes.width, bin = 0;
  for (int i = 0; i < solver->solved; i += 1 + solver->solved / (4 * SAMPLES)) {
    int at = solver->spots[i].at;
    const Level *alpha = contour->alpha + at;
    int above = row_sum(alpha - width), below = row_sum(alpha + width);
    if (abs(above + 2 * row_sum(alpha) + below - 8 * FULL) > 5 * FULL) continue;
    float x = (float)(above - below);
    float y = (float)(alpha[1 - width] + 2 * alpha[1] + alpha[1 + width] - alpha[-1 - width] - 2 * alpha[-1] -
                      alpha[width - 1]);
    float slope = sqrtf(x * x + y * y), wavering = 0;
    if (slope < 2 * FULL) continue;
    for (int step = -2; step <= 2; step++)
      if (step)
        wavering += (abs(step) == 1 ? 1.0f : -1.0f) *
                    alpha_beside(contour, at, (float)step * x / slope, (float)step * y / slope);
    counts[min_int((int)(fabsf(wavering) * 4 * BINS / FULL), BINS - 1)]++;
    total++;
    const Level *cover = contour->matte->cover + at;
    rise += fabsf(y * (float)(cover[1] - cover[-1]) - x * (float)(cover[width] - cover[-width])) / slope;
  }
  for (int seen = counts[0]; 2 * seen < total; seen += counts[bin]) bin++;
  return (Damage){(float)bin / (4 * BINS), total ? rise / FULL / (float)total : 1};
}

// The figure's colour about a spot, from the most opaque of the solved pixels there.
static Vec figure_about(const Contour *contour, int at) {
  Vec sum = {0};
  float total = 1e-12f;
  for (int i = 0, width = contour->matte->planes.width; i < 9; i++) {
    int other = at + (i / 3 - 1) * width + i % 3 - 1;
    if (!contour->solved[other]) continue;
    const Guess *guess = &contour->solver->spots[contour->solver->index[other]].guess;
    float weight = guess->alpha * guess->alpha * guess->alpha * guess->alpha + 1e-6f;
    sum += weight * guess->figure;
    total += weight;
  }
  return sum / total;
}

static float doubt_about(const Contour *contour, int at) {
  float sum = 0, total = 1e-6f;
  for (int i = 0, width = contour->matte->planes.width; i < 9; i++) {
    int other = at + (i / 3 - 1) * width + i % 3 - 1;
    if (!contour->solved[other]) continue;
    sum += contour->solver->spots[contour->solver->index[other]].doubt;
    total++;
  }
  return sum / total;
}

// On a screen, chroma gives a second opinion. It is blurred already, and no outline misleads it.
static void blur(const Contour *contour, const Spot *spot) {
  const Level *alpha = contour->alpha + spot->at;
  int width = contour->matte->planes.width;
  float mean = (float)(row_sum(alpha - width) + 2 * row_sum(alpha) + row_sum(alpha + width)) / 16;
  if (contour->matte->screen && mean > 0 && mean < FULL) {
    Vec chroma = figure_about(contour, spot->at) * (Vec){0, 1, 1};
    float weight = 0.5f * ramp(vec_dot(chroma, chroma), 48 * 48, 96 * 96);
    mean += weight * (FULL * clamp_float(vec_share(spot->seen, chroma), 0, 1) - mean);
  }
  contour->blurred[spot->at] = (Level)mean;
}

// Only a step from clear to solid is touched: not smoke, a soft edge, or a strand thinner than a pixel.
static float sharpened(const Contour *contour, const Spot *spot) {
  static const int weights[5] = {1, 4, 6, 4, 1};
  int low = FULL, high = 0, wide = 0, width = contour->matte->planes.width;
  for (int y = 0, at = spot->at - 2 * width - 2; y < 5; y++, at += width) {
    for (int x = 0; x < 5; x++) {
      low = min_int(low, contour->alpha[at + x]);
      high = max_int(high, contour->alpha[at + x]);
      wide += weights[y] * weights[x] * contour->blurred[at + x];
    }
  }
  if (low == OUTSIDE) return spot->guess.alpha;
  float own = contour->blurred[spot->at], gain = contour->matte->screen ? 2 : 1.25f;
  float alpha = clamp_float(own + gain * (own - (float)wide / 256), (float)low, (float)high) / FULL;
  alpha = ramp(alpha, 0.01f, 0.95f);
  return spot->guess.alpha + (alpha - spot->guess.alpha) * ramp((float)(high - low) / FULL, 0.8f, 0.95f);
}

// Coarse coding smears the figure's chroma over the backdrop. Luma stays sharp, so a pixel that has the
// backdrop's luma needs well over half of the figure's chroma to be half opaque.
static float most_alpha(const Matte *matte, const Spot *spot) {
  int densest = 0, width = matte->planes.width;
  for (int i = 0; i < 9; i++)
    densest = max_int(densest, matte->cover[spot->at + 2 * ((i / 3 - 1) * width + i % 3 - 1)]);
  if (densest < PERCENT(70)) return 1; // the paint itself is tinted, or the strand is thin
  float shown = (float)matte->cover[spot->at] / FULL + fabsf(spot->seen[0]) / 150;
  return max_float(0.5f + 4 * (shown - 0.67f), 0.45f);
}

// Luma is sharp, so the figure takes what the new opacity leaves of it.
static Guess with_alpha(const Contour *contour, const Spot *spot, float alpha) {
  Vec figure = spot->guess.alpha > 0.05f ? spot->guess.figure : figure_about(contour, spot->at);
  figure[0] += (spot->seen[0] / max_float(alpha, 0.01f) - figure[0]) * min_float(4 * alpha, 1);
  return (Guess){figure, alpha};
}

void contour_smooth(const Matte *matte, const Solver *solver, const Level *solved) {
  Contour contour = {matte, solver, solved, matte->scratch[1], matte->scratch[2]};
  Spot *spots = solver->spots, *end = spots + solver->count;
  fill_alpha(&contour);
  Damage damage = matte->screen ? measure_damage(&contour) : (Damage){1, 1};
  float strength = matte->blur * ramp(damage.ragged, 0.085f, 0.105f);
  float smeared = strength * ramp(damage.steep, 0.55f, 0.48f);
  if (strength == 0) return;
  for (const Spot *spot = spots; spot < end; spot++)
    if (contour.alpha[spot->at] != OUTSIDE) blur(&contour, spot);
  for (Spot *spot = spots; spot < end; spot++) {
    spot->next = spot->guess;
    bool open = spot < spots + solver->solved ? !spot->inner : matte->kind[spot->at] == KIND_CLEAR;
    if (!open || contour.blurred[spot->at] <= 0) continue;
    float change = strength * (sharpened(&contour, spot) - spot->guess.alpha);
    if (change != 0 && matte->screen) change *= ramp(doubt_about(&contour, spot->at), 0.05f, 0.09f);
    if (smeared > 0) change -= smeared * max_float(spot->guess.alpha + change - most_alpha(matte, spot), 0);
    if (change != 0) spot->next = with_alpha(&contour, spot, spot->guess.alpha + change);
  }
  for (Spot *spot = spots; spot < end; spot++) spot->guess = spot->next;
}
