// What joins the backdrop round the figure, and what the user says of the rest.
#include <string.h>

#include "stages/key/matte.h"

// The first index from `at` on at which `mask` is 0. Most runs are long, so it goes four at a time.
static int run_end(const Level *mask, int at, int area) {
  const uint64_t ones = 0x0001000100010001;
  for (uint64_t word; at + 4 <= area; at += 4) {
    memcpy(&word, mask + at, sizeof word);
    if (word != ones) break;
  }
  while (mask[at]) at++;
  return at;
}

// Takes the run of `mask` through a pixel out of it, and stacks the runs that it touches above and below.
// A run is stacked once, as its first pixel is marked.
static int take_run(const Matte *matte, Level *mask, Level *outside, int at, int count) {
  enum { STACKED = 2 };
  Planes before = matte->planes;
  int first = at, end = run_end(mask, at + 1, before.area);
  while (mask[first - 1]) first--;
  for (int i = first; i < end; i++) mask[i] = 0;
  for (int i = first; i < end; i++) outside[i] = 1;
  for (int side = 2; side < 4; side++) {
    before.area = end + matte->steps[side];
    for (int i = first + matte->steps[side]; (i = plane_next(&before, mask, i)) >= 0;) {
      if (mask[i] != STACKED) matte->list[count++] = i;
      mask[i] = STACKED;
      i = run_end(mask, i + 1, matte->planes.area);
    }
  }
  return count;
}

static void flood_from(const Matte *matte, Level *mask, Level *outside, int at) {
  matte->list[0] = at;
  for (int count = 1; count > 0;) {
    at = matte->list[--count];
    if (mask[at]) count = take_run(matte, mask, outside, at, count);
  }
}

// Where the picture's edge cuts the figure, a part that touches that edge alone may be a white shirt. So the
// flood starts there only from the corners.
void matte_find_outside(const Matte *matte, Level *mask, Level *outside) {
  Rect window = matte->window;
  matte_fill_padding(matte, mask, 0);
  for (int i = 0, area = matte->planes.area; i < area; i++) outside[i] = 0;
  bool left = window.x > 0, right = window.x + window.width < matte->backdrop->width;
  bool top = window.y > 0, bottom = window.y + window.height < matte->backdrop->height;
  for (int y = 0, last = window.height - 1; y <= last; y++) {
    int row = matte_row(matte, y);
    bool outermost = y == 0 || y == last;
    if (left || outermost) flood_from(matte, mask, outside, row);
    if (right || outermost) flood_from(matte, mask, outside, row + window.width - 1);
    if ((y == 0 && top) || (y == last && bottom))
      for (int x = 0; x < window.width; x++) flood_from(matte, mask, outside, row + x);
  }
}

void matte_protect(const Matte *matte) {
  const KeySettings *settings = matte->settings;
  Level *kind = matte->kind, *mask = matte->scratch[0], *outside = matte->scratch[1];
  int area = matte->planes.area;
  if (settings->pockets == POCKETS_KEEP) {
    for (int i = 0; i < area; i++) mask[i] = (Level)(kind[i] <= KIND_VEIL);
    matte_find_outside(matte, mask, outside);
    for (int i = 0; i < area; i++) kind[i] = (Level)(mask[i] ? KIND_SOLID : kind[i]);
  }
  if (!settings->protect.count) return;
  for (int i = 0; i < area; i++) mask[i] = (Level)(kind[i] == KIND_CLEAR);
  matte_find_outside(matte, mask, outside);
  plane_filter(&matte->planes, FILTER_GROW, 2, outside, outside); // a soft edge stays soft
  Rect window = {matte->x, matte->y, matte->window.width, matte->window.height};
  for (int i = 0; i < settings->protect.count; i++) {
    Rect rect = rect_intersection(settings->protect.items[i], window);
    for (int y = rect.y; y < rect.y + rect.height; y++)
      for (int x = 0, at = matte_row(matte, y - window.y) + rect.x - window.x; x < rect.width; x++, at++)
        if (!outside[at]) kind[at] = KIND_SOLID;
  }
}
