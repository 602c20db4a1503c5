#include "stages/dice/front.h"

#include <stdlib.h>
#include <string.h>

static double layout_cost(const Layout *layout, double price) {
  return (double)layout->pixels + price * layout->count;
}

static void forget(Front *front, int index) {
  free(front->layouts[index].pieces);
  front->count--;
  memmove(front->layouts + index, front->layouts + index + 1,
          (size_t)(front->count - index) * sizeof(Layout));
}

static void forget_dearest(Front *front, double price) {
  const Layout *allotted = front_within(front, front->allotted);
  int dearest = allotted == &front->layouts[1] ? 2 : 1;
  for (int i = 1; i < front->count; i++)
    if (&front->layouts[i] != allotted &&
        layout_cost(&front->layouts[i], price) > layout_cost(&front->layouts[dearest], price))
      dearest = i;
  forget(front, dearest);
}

bool front_offer(Front *front, const Rect *pieces, int count, Rules rules, double price, Error *error) {
  Layout layout = {.count = count};
  for (int i = 0; i < count; i++) layout.pixels += room_pixels(pieces[i], rules);
  int place = 0;
  for (int i = 0; i < front->count && front->layouts[i].count <= count; i++) {
    if (front->layouts[i].pixels <= layout.pixels) return true;
    place += front->layouts[i].count < count;
  }
  layout.pieces = memory_array((size_t)count, sizeof *pieces, error);
  if (!layout.pieces) return false;
  memcpy(layout.pieces, pieces, (size_t)count * sizeof *pieces);
  while (place < front->count && front->layouts[place].pixels >= layout.pixels) forget(front, place);
  memmove(front->layouts + place + 1, front->layouts + place, (size_t)(front->count - place) * sizeof layout);
  front->layouts[place] = layout;
  if (++front->count > FRONT_MOST) forget_dearest(front, price);
  return true;
}

const Layout *front_within(const Front *front, int count) {
  int index = 0;
  while (index + 1 < front->count && front->layouts[index + 1].count <= count) index++;
  return &front->layouts[index];
}

const Layout *front_cheapest(const Front *front, double price) {
  const Layout *best = front->layouts;
  for (int i = 1; i < front->count; i++)
    if (layout_cost(&front->layouts[i], price) < layout_cost(best, price)) best = &front->layouts[i];
  return best;
}

// Sorts the pieces from the top, and finds the level cut that parts them most evenly.
static int level_cut(Rect *pieces, int count) {
  rects_sort(pieces, count);
  int best = 0;
  for (int i = 1, bottom = 0; i < count; i++) {
    bottom = max_int(bottom, pieces[i - 1].y + pieces[i - 1].height);
    if (bottom <= pieces[i].y && abs(2 * i - count) < abs(2 * best - count)) best = i;
  }
  return best;
}

static int upright_cut(Rect *pieces, int count) {
  for (int i = 0; i < count; i++) pieces[i] = rect_transposed(pieces[i]);
  int cut = level_cut(pieces, count);
  for (int i = 0; i < count; i++) pieces[i] = rect_transposed(pieces[i]);
  return cut;
}

int halve_pieces(Rect *pieces, int count) {
  int upright = upright_cut(pieces, count), level = level_cut(pieces, count);
  return abs(2 * level - count) <= abs(2 * upright - count) ? level : upright_cut(pieces, count);
}

void front_free(Front *front) {
  while (front->count) forget(front, front->count - 1);
}
