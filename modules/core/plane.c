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

// Combines each level with those `step` before and after it.
KERNEL_BODY void combine_body(Filter filter, const Level *from, int step, Level *restrict to, int count) {
  const Level *before = from - step, *after = from + step;
  if (filter == FILTER_GROW)
    for (int i = 0; i < count; i++) to[i] = (Level)max_int(max_int(before[i], from[i]), after[i]);
  else if (filter == FILTER_SHRINK)
    for (int i = 0; i < count; i++) to[i] = (Level)min_int(min_int(before[i], from[i]), after[i]);
  else
    for (int i = 0; i < count; i++) to[i] = (Level)((Level)(before[i] + 2 * from[i] + after[i] + 2) >> 2);
}
VECTOR_KERNEL(combine, (Filter filter, const Level *from, int step, Level *restrict to, int count),
              (filter, from, step, to, count))

void plane_filter(const Planes *planes, Filter filter, int times, const Level *from, Level *to) {
  int width = planes->width, last_row = planes->area - width;
  Level *across = planes->spare;
  for (; times > 0; times--, from = to) {
    combine(filter, from + 1, 1, across + 1, planes->area - 2);
    for (int row = 0; row <= last_row; row += width) {
      across[row] = across[row + 1];
      across[row + width - 1] = across[row + width - 2];
    }
    combine(filter, across + width, width, to + width, last_row - width);
    memcpy(to, to + width, (size_t)width * sizeof(Level));
    memcpy(to + last_row, to + last_row - width, (size_t)width * sizeof(Level));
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
