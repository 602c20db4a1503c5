#include "stages/key/margin.h"

#include <stdlib.h>

#include "core/memory.h"

enum { MARGIN = 4, FAINT = 96, SMALLEST_SIDE = 8 * MARGIN };

typedef struct {
  Image *image;
  Rect picture;
  uint8_t *seen;
  int *patch; // room for the whole margin
} Search;

// Gathers the ink in the margin that hangs together with a pixel. Returns how much of it is to be cleared.
static int gather_mark(const Search *search, int start) {
  const Image *image = search->image;
  Rect inner = rect_grown(search->picture, -MARGIN);
  bool is_mark = true;
  int count = 1;
  search->patch[0] = start;
  search->seen[start] = 1;
  for (int next = 0; next < count; next++) {
    int at = search->patch[next];
    is_mark &= pixel_alpha(image->pixels[at]) <= FAINT;
    Rect near =
        rect_intersection((Rect){at % image->width - 1, at / image->width - 1, 3, 3}, image_rect(image));
    for (int y = near.y; y < near.y + near.height; y++) {
      for (int x = near.x; x < near.x + near.width; x++) {
        int other = y * image->width + x;
        if (search->seen[other] || !pixel_alpha(image->pixels[other])) continue;
        if (rect_contains(inner, (Rect){x, y, 1, 1})) {
          is_mark = false;
          continue;
        }
        search->seen[other] = 1;
        search->patch[count++] = other;
      }
    }
  }
  return is_mark ? count : 0;
}

static bool clear_from(Search *search, int at, Error *error) {
  Image *image = search->image;
  if (!pixel_alpha(image->pixels[at])) return true;
  if (!search->seen) {
    search->seen = memory_array(image_area(image), 1, error);
    search->patch = memory_array((size_t)(image->width + image->height) * 2 * MARGIN, sizeof(int), error);
    if (!search->seen || !search->patch) return false;
  }
  int count = search->seen[at] ? 0 : gather_mark(search, at);
  for (int i = 0; i < count; i++) image->pixels[search->patch[i]] = 0;
  return true;
}

bool margin_clear_marks(Image *keyed, Rect picture, Error *error) {
  if (min_int(picture.width, picture.height) < SMALLEST_SIDE) return true;
  Search search = {keyed, picture};
  Rect inner = rect_grown(picture, -1);
  bool done = true;
  for (int y = 0; done && y < keyed->height; y++) {
    int step = y == 0 || y == keyed->height - 1 ? 1 : max_int(keyed->width - 1, 1);
    for (int x = 0; done && x < keyed->width; x += step)
      done = rect_contains(inner, (Rect){x, y, 1, 1}) || clear_from(&search, y * keyed->width + x, error);
  }
  free(search.seen);
  free(search.patch);
  return done;
}
