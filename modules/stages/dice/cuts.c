#include "stages/dice/cuts.h"

#include <stdlib.h>

#include "core/limits.h"

bool rects_add(Rects *rects, Rect rect, Error *error) {
  if (rect_empty(rect)) return true;
  if (rects->count >= LIMIT_PIECES)
    return fail(error, "there would be more than %d pieces; cut the frames more coarsely, or raise max_size",
                LIMIT_PIECES);
  if (!memory_grow(&rects->items, &rects->capacity, (size_t)rects->count + 1, sizeof rect, error))
    return false;
  rects->items[rects->count++] = rect;
  return true;
}

bool rects_add_fitting(Rects *rects, const Image *image, Rect within, Rules rules, Error *error) {
  Rect box = pixels_ink_box(image, within);
  if (box.width <= rules.longest && box.height <= rules.longest) return rects_add(rects, box, error);
  // Pieces of a page's full length fill their pages, and leave small ones that are easy to place.
  for (int y = 0; y < box.height; y += rules.longest)
    for (int x = 0; x < box.width; x += rules.longest) {
      Rect tile = rect_intersection(box, (Rect){box.x + x, box.y + y, rules.longest, rules.longest});
      if (!rects_add(rects, pixels_ink_box(image, tile), error)) return false;
    }
  return true;
}

static int in_reading_order(const void *a, const void *b) {
  const Rect *first = a, *second = b;
  return first->y != second->y ? first->y - second->y : first->x - second->x;
}

void rects_sort(Rect *rects, int count) {
  if (count > 1) qsort(rects, (size_t)count, sizeof *rects, in_reading_order);
}

void rects_free(Rects *rects) {
  free(rects->items);
  *rects = (Rects){0};
}

Rect drawn_part(const Job *job, const Frame *frame, int draw) {
  return rect_intersection(draw_rect(job, &frame->draws[draw]), image_rect(&frame->image));
}
