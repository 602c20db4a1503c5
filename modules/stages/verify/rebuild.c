#include "stages/verify/rebuild.h"

#include <stdlib.h>
#include <string.h>

// A draw as a walk over its page: the pixel for its corner, and the steps for one to the right and one down.
typedef struct {
  const Pixel *corner;
  ptrdiff_t right, down;
  int width, height;
} Walk;

static Walk walk_of(Atlas atlas, const Draw *draw) {
  const Piece *piece = &atlas.job->pieces[draw->piece];
  const Image *page = &atlas.pages[piece->page];
  Walk walk = {image_row(page, piece->y) + piece->x, 1, page->width, piece->rect.width, piece->rect.height};
  if (draw->turn & 4) walk = (Walk){walk.corner, walk.down, walk.right, walk.height, walk.width};
  if (draw->turn & 1) {
    walk.corner += walk.right * (walk.width - 1);
    walk.right = -walk.right;
  }
  if (draw->turn & 2) {
    walk.corner += walk.down * (walk.height - 1);
    walk.down = -walk.down;
  }
  return walk;
}

static bool paint(Atlas atlas, const Draw *draw, Rebuilt *rebuilt, Error *error) {
  Walk walk = walk_of(atlas, draw);
  bool lossy = atlas.job->pages[atlas.job->pieces[draw->piece].page].quality >= 0;
  int mark = MARK_DRAWN | (lossy ? MARK_LOSSY : 0);
  for (int y = 0; y < walk.height; y++) {
    size_t start = (size_t)(draw->y + y) * (size_t)rebuilt->image.width + (size_t)draw->x;
    uint8_t *marks = rebuilt->marks + start, taken = 0;
    for (int x = 0; x < walk.width; x++) taken |= marks[x];
    if (taken) return fail_check(error, "two of its draws overlap in row %d", draw->y + y);
    memset(marks, y == 0 || y == walk.height - 1 ? mark | MARK_EDGE : mark, (size_t)walk.width);
    marks[0] = marks[walk.width - 1] = (uint8_t)(mark | MARK_EDGE);
    const Pixel *from = walk.corner + y * walk.down;
    Pixel *to = rebuilt->image.pixels + start;
    for (int x = 0; x < walk.width; x++) to[x] = from[x * walk.right];
  }
  return true;
}

bool rebuild_frame(Atlas atlas, const Frame *frame, Rebuilt *rebuilt, Error *error) {
  *rebuilt = (Rebuilt){.marks = memory_array(image_area(&frame->image), 1, error)};
  if (!rebuilt->marks || !image_new(&rebuilt->image, frame->image.width, frame->image.height, error))
    return false;
  for (int d = 0; d < frame->draw_count; d++)
    if (!paint(atlas, &frame->draws[d], rebuilt, error)) return false;
  return true;
}

void rebuilt_free(Rebuilt *rebuilt) {
  image_free(&rebuilt->image);
  free(rebuilt->marks);
}

bool rebuild_border_matches(Atlas atlas, const Frame *frame, const Draw *draw) {
  const Piece *piece = &atlas.job->pieces[draw->piece];
  int border = atlas.job->pages[piece->page].border;
  Rect stored = {piece->x, piece->y, piece->rect.width, piece->rect.height};
  if (!rect_contains(image_rect(&atlas.pages[piece->page]), rect_grown(stored, border))) return false;
  Walk walk = walk_of(atlas, draw);
  int left = max_int(-border, -draw->x), right = min_int(walk.width + border, frame->image.width - draw->x);
  int top = max_int(-border, -draw->y), bottom = min_int(walk.height + border, frame->image.height - draw->y);
  for (int y = top; y < bottom; y++) {
    for (int x = left; x < right; x++) {
      if (x == 0 && y >= 0 && y < walk.height) x = walk.width;
      if (x < right && !pixels_look_alike(walk.corner[y * walk.down + x * walk.right],
                                          image_row(&frame->image, draw->y + y)[draw->x + x]))
        return false;
    }
  }
  return true;
}
