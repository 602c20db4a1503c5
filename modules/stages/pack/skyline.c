// Best-fit skyline: the lowest gap takes the slot that suits it best.
#include <stdlib.h>
#include <string.h>

#include "stages/pack/layout.h"

typedef struct {
  int x, y;
} Ledge;

static int taller_first(const void *a, const void *b) {
  const Slot *p = a, *q = b;
  if (p->height != q->height) return q->height - p->height;
  return p->width != q->width ? q->width - p->width : p->piece - q->piece;
}

static int choose(Slots left, int gap, int wall, int room, bool rotate, bool *turned) {
  int best = -1, best_score = -1;
  for (int i = 0; i < left.count; i++)
    for (int turn = 0; turn <= rotate; turn++) {
      int width = turn ? left.at[i].height : left.at[i].width;
      int height = turn ? left.at[i].width : left.at[i].height;
      int score = 2 * (width == gap) + (height == wall);
      if (width > gap || height > room || score <= best_score) continue;
      best = i;
      best_score = score;
      *turned = turn;
    }
  return best;
}

bool fill_page(Slots slots, Size page, Rules rules, Slots *placed, Error *error) {
  Ledge *ledges = memory_array((size_t)slots.count + 3, sizeof *ledges, error);
  if (!ledges) return false;
  qsort(slots.at, (size_t)slots.count, sizeof(Slot), taller_first);
  int count = 1, done = 0;
  ledges[1].x = page.width;
  while (done < slots.count) {
    int low = 0;
    for (int i = 1; i < count; i++)
      if (ledges[i].y < ledges[low].y) low = i;
    Ledge at = ledges[low];
    if (at.y == page.height) break;
    int gap = ledges[low + 1].x - at.x, left = low ? ledges[low - 1].y : page.height;
    int right = low + 1 < count ? ledges[low + 1].y : page.height;
    bool turned = false;
    int chosen = choose(slots_from(slots, done), gap, left - at.y, page.height - at.y, rules.rotate, &turned);
    ledges[low].y = min_int(left, right);
    if (chosen >= 0) {
      Slot slot = slots.at[done + chosen];
      memmove(slots.at + done + 1, slots.at + done, (size_t)chosen * sizeof slot);
      slots.at[done++] = (Slot){slot.piece, slot.width, slot.height, 0, at.x, at.y, turned};
      int width = turned ? slot.height : slot.width;
      if (width < gap) {
        memmove(ledges + low + 2, ledges + low + 1, (size_t)(count++ - low) * sizeof at);
        ledges[low + 1] = (Ledge){at.x + width, at.y};
      }
      ledges[low].y = at.y + (turned ? slot.width : slot.height);
    }
    int kept = 1;
    for (int i = 1; i <= count; i++)
      if (i == count || ledges[i].y != ledges[kept - 1].y) ledges[kept++] = ledges[i];
    count = kept - 1;
  }
  free(ledges);
  *placed = (Slots){slots.at, done};
  return true;
}

bool shrink_page(Slots slots, Rules rules, Size *page, Error *error) {
  Slots trial, placed;
  if (!slots_copy(slots, &trial, error)) return false;
  int least = (int)((slots_area(slots) + rules.max_size - 1) / rules.max_size);
  int tries = clamp_int(20000 / slots.count, 1, 64);
  bool done = true;
  for (int i = 0; done && i < tries && least <= rules.max_size; i++) {
    Size size = {rules.max_size - (rules.max_size - least) * i / tries, rules.max_size};
    done = fill_page(trial, size, rules, &placed, error);
    if (!done || placed.count < slots.count) continue;
    size = slots_extent(placed);
    if (page->width && size_area(size) >= size_area(*page)) continue;
    *page = size;
    memcpy(slots.at, trial.at, (size_t)slots.count * sizeof(Slot));
  }
  free(trial.at);
  return done;
}
