#include "stages/hold/tally.h"

#include "core/cpu.h"
#include "core/memory.h"

// A mean that is at most this opaque is cleared, so that holding does not bring back what `alpha_floor`
// removes.
enum { FAINT_ALPHA = 3 };

// How many times more an error counts that is even over a rectangle. The eye sees that as a patch or as
// movement, while noise of the same size averages out.
enum { EVEN_WEIGHT = 8 };

bool tally_new(Tally *tally, int room, Error *error) {
  size_t pixels = (size_t)room;
  *tally = (Tally){.sums = memory_array(pixels, 4 * sizeof(uint32_t) + 3 * sizeof(Pixel) + 1, error)};
  if (!tally->sums) return false;
  tally->pixels = tally->sums + 4 * pixels;
  tally->low = (uint8_t *)(tally->pixels + pixels);
  tally->high = tally->low + 4 * pixels;
  tally->slack = tally->high + 4 * pixels;
  return true;
}

void tally_free(Tally *tally) {
  free(tally->sums);
  *tally = (Tally){0};
}

static inline int channel_count(const Tally *tally) {
  return 4 * tally->rect.width * tally->rect.height;
}

KERNEL_BODY void spread_body(const Tally *tally) {
  const uint8_t *restrict values = (const uint8_t *)tally->pixels, *restrict slack = tally->slack;
  uint8_t *restrict low = tally->low, *restrict high = tally->high;
  uint32_t *restrict sums = tally->sums;
  int count = channel_count(tally);
  for (int i = 0; i < count / 4; i++) ((Pixel *)high)[i] = slack[i] * 0x01010101U;
  for (int i = 0; i < count; i++) {
    uint8_t value = values[i], room = high[i], headroom = (uint8_t)(255 - value);
    sums[i] = value;
    low[i] = (uint8_t)(value - (room < value ? room : value));
    high[i] = (uint8_t)(value + (room < headroom ? room : headroom));
  }
}
VECTOR_KERNEL(spread, (const Tally *tally), (tally))

void tally_start(Tally *tally, const Shot *shot, Rect rect) {
  tally->rect = rect;
  tally->frames = 1;
  shot_read(shot, rect, tally->pixels, tally->slack);
  spread(tally);
}

KERNEL_BODY void combine_body(const Tally *tally, const Tally *other) {
  uint8_t *restrict low = tally->low, *restrict high = tally->high;
  const uint8_t *restrict other_low = other->low, *restrict other_high = other->high;
  uint32_t *restrict sums = tally->sums;
  const uint32_t *restrict other_sums = other->sums;
  int count = channel_count(tally);
  for (int i = 0; i < count; i++) sums[i] += other_sums[i];
  for (int i = 0; i < count; i++) low[i] = low[i] > other_low[i] ? low[i] : other_low[i];
  for (int i = 0; i < count; i++) high[i] = high[i] < other_high[i] ? high[i] : other_high[i];
}
VECTOR_KERNEL(combine, (const Tally *tally, const Tally *other), (tally, other))

void tally_add(Tally *tally, const Tally *other) {
  combine(tally, other);
  tally->frames += other->frames;
}

KERNEL_BODY void sum_up_body(const uint32_t *sums, int count, uint64_t *restrict totals) {
  uint64_t squares[4] = {0}, plain[4] = {0};
  for (int i = 0; i < count; i += 4)
    for (int c = 0; c < 4; c++) {
      squares[c] += (uint64_t)sums[i + c] * sums[i + c];
      plain[c] += sums[i + c];
    }
  for (int c = 0; c < 4; c++) totals[c] = plain[c];
  totals[4] = squares[0] + squares[1] + squares[2] + squares[3];
}
VECTOR_KERNEL(sum_up, (const uint32_t *sums, int count, uint64_t *totals), (sums, count, totals))

double tally_energy(const Tally *tally) {
  uint64_t totals[5];
  sum_up(tally->sums, channel_count(tally), totals);
  double even = 0;
  for (int c = 0; c < 4; c++) even += (double)totals[c] * (double)totals[c];
  return (double)totals[4] + EVEN_WEIGHT * even / (tally->rect.width * tally->rect.height);
}

bool tally_agrees(const Tally *tally) {
  const uint8_t *low = tally->low, *high = tally->high;
  uint8_t crossed = 0;
  for (int i = 0, count = channel_count(tally); i < count; i++) crossed |= low[i] > high[i];
  return !crossed;
}

bool tally_value(const Tally *tally, int index, Pixel *value) {
  size_t at = 4 * (size_t)index;
  const uint8_t *low = tally->low + at, *high = tally->high + at;
  uint32_t frames = (uint32_t)tally->frames;
  int mean[4];
  for (int c = 0; c < 4; c++) {
    if (low[c] > high[c]) return false;
    mean[c] = clamp_int((int)((tally->sums[at + (size_t)c] + frames / 2) / frames), low[c], high[c]);
  }
  // No colour's lower limit is above that of alpha, so keeping the colours below alpha breaks no limit.
  int alpha =
      mean[3] <= FAINT_ALPHA && !low[3] && tally->sums[at + 3] != (uint32_t)mean[3] * frames ? 0 : mean[3];
  *value = pixel_of(min_int(mean[0], alpha), min_int(mean[1], alpha), min_int(mean[2], alpha), alpha);
  return true;
}
