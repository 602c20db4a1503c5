// A node's parts are painted after its children's. Where a part's border covers a neighbour that is held over
// fewer frames, it covers it alike in all of them, so the neighbour stays equal in its own frames.
#include "stages/hold/paint.h"

#include <string.h>

#include "core/memory.h"
#include "core/threads.h"
#include "stages/hold/tally.h"

enum {
  BAND = 16,   // the rows that one task paints
  FEATHER = 4, // the pixels beyond its border over which a part fades out, so that no step shows
};

typedef struct {
  const Plan *plan;
  const Tree *tree;
  int border;
  Rect box; // of all that is painted
} Painting;

// What to paint on one pixel of each frame.
typedef struct {
  Pixel value, straight;
  int weight; // up to FEATHER + 1, which covers what is there
} Dab;

static Pixel straightened(Pixel value) {
  int alpha = pixel_alpha(value);
  if (alpha == 0 || alpha == 255) return alpha ? value : 0;
  int channels[3];
  for (int c = 0; c < 3; c++) channels[c] = (pixel_channel(value, c) * 255 + alpha / 2) / alpha;
  return pixel_of(channels[0], channels[1], channels[2], alpha);
}

// Both ends are within the frame's limits, so all that lies between them is too.
static Pixel dabbed(Pixel pixel, Dab dab) {
  if (dab.weight > FEATHER) return dab.straight;
  Pixel before = premultiplied(pixel), after = 0;
  if (dab.weight <= 0 || !before || !dab.value || before == dab.value) return pixel;
  for (int c = 0; c < 4; c++) {
    int sum =
        pixel_channel(before, c) * (FEATHER + 1 - dab.weight) + pixel_channel(dab.value, c) * dab.weight;
    after |= (Pixel)((sum + (FEATHER + 1) / 2) / (FEATHER + 1)) << 8 * c;
  }
  return straightened(after);
}

static void find_dabs(Dab *dabs, const Tally *tally, Rect core) {
  Rect rect = tally->rect;
  tally_means(tally, tally->pixels);
  for (int y = rect.y, i = 0; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++, i++) {
      int beyond = max_int(max_int(core.x - x, x + 1 - core.x - core.width),
                           max_int(core.y - y, y + 1 - core.y - core.height));
      Pixel value = tally->pixels[i];
      dabs[i].weight = tally_agrees_at(tally, i) ? FEATHER + 1 - beyond : 0;
      dabs[i].value = value;
      dabs[i].straight = straightened(value);
    }
}

static void paint_shot(Shot *shot, Rect rect, const Dab *dabs) {
  rect = rect_moved(rect, -shot->x, -shot->y);
  Rect within = rect_intersection(rect, image_rect(&shot->held));
  for (int y = within.y; y < within.y + within.height; y++) {
    Pixel *row = image_row(&shot->held, y) + within.x;
    const Dab *from = dabs + (ptrdiff_t)(y - rect.y) * rect.width + (within.x - rect.x);
    for (int x = 0; x < within.width; x++) row[x] = dabbed(row[x], from[x]);
  }
}

static bool paint_band(void *context, int index, Error *error) {
  const Painting *painting = context;
  Rect band = {painting->box.x, painting->box.y + index * BAND, painting->box.width, BAND};
  Tally all = {0}, one = {0};
  Dab *dabs = memory_array((size_t)band.width * BAND, sizeof *dabs, error);
  bool ok = dabs && tally_new(&all, band.width * BAND, error) && tally_new(&one, band.width * BAND, error);
  for (int p = 0; ok && p < painting->plan->count; p++) {
    Part part = painting->plan->parts[p];
    Node node = painting->tree->nodes[part.node];
    Shot **shots = painting->tree->shots + node.first;
    Rect core = rect_grown(part.rect, painting->border),
         rect = rect_intersection(rect_grown(core, FEATHER), band);
    if (node.count == 1 || rect_empty(rect)) continue;
    tally_start(&all, shots[0], rect);
    for (int i = 1; i < node.count; i++) {
      tally_start(&one, shots[i], rect);
      tally_add(&all, &one);
    }
    find_dabs(dabs, &all, core);
    for (int i = 0; i < node.count; i++) paint_shot(shots[i], rect, dabs);
  }
  free(dabs);
  tally_free(&all);
  tally_free(&one);
  return ok;
}

// Only the box is written, so the clear rows round it take no memory.
static bool copy_ink(void *context, int index, Error *error) {
  Shot *shot = ((Shot **)context)[index];
  const Image *image = &shot->frame->image;
  if (!image_new(&shot->held, image->width, image->height, error)) return false;
  Rect box = shot->box;
  for (int y = box.y; y < box.y + box.height; y++) {
    const Pixel *from = image_row(image, y) + box.x;
    Pixel *to = image_row(&shot->held, y) + box.x;
    for (int x = 0; x < box.width; x++) to[x] = pixel_alpha(from[x]) ? from[x] : 0;
  }
  return true;
}

bool paint_plan(const Plan *plan, const Tree *tree, int border, Error *error) {
  Painting painting = {plan, tree, border};
  for (int p = 0; p < plan->count; p++)
    if (tree->nodes[plan->parts[p].node].count > 1)
      painting.box = rect_union(painting.box, rect_grown(plan->parts[p].rect, border + FEATHER));
  return rect_empty(painting.box) ||
         (threads_run(tree_frames(tree), copy_ink, (void *)tree->shots, error) &&
          threads_run((painting.box.height + BAND - 1) / BAND, paint_band, &painting, error));
}
