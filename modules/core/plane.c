#include "core/plane.h"

#include <stdlib.h>
#include <string.h>

#include "core/cpu.h"
#include "core/memory.h"

enum { BLOCK = 16 }; // levels

static size_t plane_length(const Planes *planes) {
  return ((size_t)planes->area + BLOCK - 1) / BLOCK * BLOCK;
}

bool planes_new(Planes *planes, int width, int height, int count, Error *error) {
  *planes = (Planes){width, height, width * height};
  size_t bytes = plane_length(planes) * (size_t)(count + 1) * sizeof(Level);
  if (!memory_reserve(bytes, error)) return false;
  planes->bytes = bytes;
  planes->spare = malloc(bytes);
  if (!planes->spare) planes->spare = memory_array(bytes, 1, error); // to word the failure
  if (planes->spare) return true;
  planes_free(planes);
  return false;
}

void planes_free(Planes *planes) {
  free(planes->spare);
  memory_release(planes->bytes);
  *planes = (Planes){0};
}

Level *planes_get(const Planes *planes, int index) {
  return planes->spare + plane_length(planes) * (size_t)(index + 1);
}

KERNEL_BODY Level combined(Filter filter, Level a, Level b, Level c) {
  if (filter == FILTER_BLUR) return (Level)((Level)(a + 2 * b + c + 2) >> 2);
  if (filter == FILTER_GROW) return level_max(level_max(a, b), c);
  return level_min(level_min(a, b), c);
}

// Combines each level with those `step` to its left and right, then likewise above and below. Both passes
// run over the plane as one long row, and the pixels near its edges are put right afterwards.
KERNEL_BODY void pass(const Planes *planes, Filter filter, int step, const Level *from, Level *to) {
  Level *restrict across = planes->spare;
  int width = planes->width, area = planes->area, down = step * width;
  for (int i = step; i < area - step; i++)
    across[i] = combined(filter, from[i - step], from[i], from[i + step]);
  for (int left = 0, right = width - 1; left < area; left += width, right += width) {
    for (int x = 0; x < step; x++) {
      across[left + x] = combined(filter, from[left], from[left + x], from[left + x + step]);
      across[right - x] = combined(filter, from[right - x - step], from[right - x], from[right]);
    }
  }
  for (int i = down; i < area - down; i++)
    to[i] = combined(filter, across[i - down], across[i], across[i + down]);
  for (int top = 0, last = area - width; top < down; top += width) {
    int bottom = last - top;
    for (int x = 0; x < width; x++)
      to[top + x] = combined(filter, across[x], across[top + x], across[top + down + x]);
    for (int x = 0; x < width; x++)
      to[bottom + x] = combined(filter, across[bottom - down + x], across[bottom + x], across[last + x]);
  }
}

// Each filter gets loops of its own, with no test inside.
KERNEL_BODY void run_pass_body(const Planes *planes, Filter filter, int step, const Level *from, Level *to) {
  if (filter == FILTER_GROW) pass(planes, FILTER_GROW, step, from, to);
  if (filter == FILTER_SHRINK) pass(planes, FILTER_SHRINK, step, from, to);
  if (filter == FILTER_BLUR) pass(planes, FILTER_BLUR, step, from, to);
}
VECTOR_KERNEL(run_pass, (const Planes *planes, Filter filter, int step, const Level *from, Level *to),
              (planes, filter, step, from, to))

void plane_filter(const Planes *planes, Filter filter, int radius, const Level *from, Level *to) {
  int longest = min_int(planes->width, planes->height) / 2;
  for (int reached = 0; reached < radius; from = to) {
    // Three extremes side by side make the extreme of a span three times as wide.
    int step = filter == FILTER_BLUR ? 1 : min_int(min_int(2 * reached + 1, radius - reached), longest);
    run_pass(planes, filter, step, from, to);
    reached += step;
  }
}

int plane_list(const Planes *planes, const Level *plane, int *list) {
  int count = 0;
  for (int start = 0; start < planes->area; start += BLOCK) {
    int end = min_int(start + BLOCK, planes->area);
    if (end - start == BLOCK) {
      uint64_t words[4];
      memcpy(words, plane + start, sizeof words);
      if (!(words[0] | words[1] | words[2] | words[3])) continue;
    }
    for (int i = start; i < end; i++) {
      list[count] = i;
      count += plane[i] != 0;
    }
  }
  return count;
}
