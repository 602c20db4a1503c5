// What joins the backdrop round the figure, and what the user says of the rest.
#include "stages/key/matte.h"

// Takes the run of `mask` through a pixel out of it, and stacks the runs that it touches above and below.
// A run is stacked once, as its first pixel is marked.
static int take_run(const Matte *matte, Level *mask, Level *outside, int at, int count) {
  enum { STACKED = 2 };
  int first = at, end = at;
  while (mask[first - 1]) first--;
  while (mask[end]) end++;
  for (int i = first; i < end; i++) mask[i] = 0;
  for (int i = first; i < end; i++) outside[i] = 1;
  for (int side = 2; side < 4; side++) {
    for (int i = first + matte->steps[side], stop = end + matte->steps[side]; i < stop; i++) {
      if (!mask[i]) continue;
      if (mask[i] != STACKED) matte->list[count++] = i;
      mask[i] = STACKED;
      while (i < stop && mask[i]) i++;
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
