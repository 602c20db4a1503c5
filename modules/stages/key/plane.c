#include "stages/key/plane.h"

#include "core/cpu.h"
#include "core/image.h"

KERNEL_BODY void combine_body(Filter filter, const Level *a, const Level *b, const Level *c, Level *restrict to,
                              int count) {
  if (filter == FILTER_GROW)
    for (int i = 0; i < count; i++) to[i] = (Level)max_int(max_int(a[i], b[i]), c[i]);
  else if (filter == FILTER_SHRINK)
    for (int i = 0; i < count; i++) to[i] = (Level)min_int(min_int(a[i], b[i]), c[i]);
  else
    for (int i = 0; i < count; i++) to[i] = (Level)((Level)(a[i] + 2 * b[i] + c[i] + 2) >> 2);
}
VECTOR_KERNEL(combine, (Filter filter, const Level *a, const Level *b, const Level *c, Level *restrict to, int count),
              (filter, a, b, c, to, count))

void plane_filter(const Planes *planes, Filter filter, int times, const Level *from, Level *to) {
  int width = planes->width, area = width * planes->height;
  Level *across = planes->spare;
  for (; times > 0; times--, from = to) {
    combine(filter, from, from + 1, from + 2, across + 1, area - 2);
    for (int row = 0; row < area; row += width) {
      across[row] = across[row + 1];
      across[row + width - 1] = across[row + width - 2];
    }
    combine(filter, across, across + width, across + width + width, to + width, area - 2 * width);
    for (int x = 0; x < width; x++) {
      to[x] = to[width + x];
      to[area - width + x] = to[area - 2 * width + x];
    }
  }
}
