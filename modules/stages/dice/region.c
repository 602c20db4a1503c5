#include "stages/dice/region.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/threads.h"

enum { CUTS_MOST = 2048 }; // of a frame; more are ignored, as they are compared in pairs

static bool add_region(Regions *regions, Region region, Error *error) {
  if (!memory_grow(&regions->items, &regions->capacity, (size_t)regions->count + 1, sizeof region, error))
    return false;
  region.first_use = region.last_use = -1;
  regions->items[regions->count++] = region;
  return true;
}

// Gives the newest region a use.
static bool add_use(Regions *regions, Use use, Error *error) {
  if (!memory_grow(&regions->uses, &regions->use_capacity, (size_t)regions->use_count + 1, sizeof use, error))
    return false;
  Region *region = &regions->items[regions->count - 1];
  use.next = region->first_use;
  region->first_use = regions->use_count;
  if (region->uses++ == 0) region->last_use = regions->use_count;
  regions->uses[regions->use_count++] = use;
  return true;
}

static bool measure_region(void *context, int index, Error *error) {
  Regions *regions = context;
  Region *region = &regions->items[index];
  const Image *image = &regions->job->frames[region->frame].image;
  region->rect = regions->uses[region->first_use].rect = pixels_ink_box(image, region->rect);
  if (rect_empty(region->rect)) {
    region->uses = 0;
    return true;
  }
  if (!mask_new(&regions->masks[index], image, region->rect, error)) return false;
  region->mask = &regions->masks[index];
  region->ink = mask_ink(region->mask, region->rect);
  return true;
}

bool regions_new(Regions *regions, const Job *job, Error *error) {
  *regions = (Regions){.job = job};
  for (int f = 0; f < job->frame_count; f++) {
    const Frame *frame = &job->frames[f];
    for (int d = 0; d < frame->draw_count && !frame->whole; d++)
      if (!add_region(regions, (Region){f, drawn_part(job, frame, d)}, error) ||
          !add_use(regions, (Use){f}, error))
        return false;
  }
  regions->masks = memory_array((size_t)regions->count, sizeof(Mask), error);
  if (!regions->masks) return false;
  regions->mask_count = regions->count;
  return threads_run(regions->count, measure_region, regions, error);
}

bool regions_copy(Regions *copy, const Regions *regions, Error *error) {
  *copy = (Regions){.job = regions->job, .count = regions->count, .use_count = regions->use_count};
  if (!memory_grow(&copy->items, &copy->capacity, (size_t)copy->count, sizeof(Region), error) ||
      !memory_grow(&copy->uses, &copy->use_capacity, (size_t)copy->use_count, sizeof(Use), error))
    return false;
  for (int i = 0; i < copy->count; i++) copy->items[i] = regions->items[i];
  for (int i = 0; i < copy->use_count; i++) copy->uses[i] = regions->uses[i];
  return true;
}

void regions_free(Regions *regions) {
  for (int i = 0; i < regions->mask_count; i++) mask_free(&regions->masks[i]);
  free(regions->masks);
  free(regions->items);
  free(regions->uses);
  *regions = (Regions){0};
}

Rect use_part(const Use *use, const Region *region, Rect part) {
  part = rect_moved(part, -region->rect.x, -region->rect.y);
  if (use->turn & TURN_MIRROR_X) part.x = use->rect.width - part.x - part.width;
  if (use->turn & TURN_MIRROR_Y) part.y = use->rect.height - part.y - part.height;
  return rect_moved(part, use->rect.x, use->rect.y);
}

bool regions_add_part(Regions *regions, int whole, Rect part, Error *error) {
  Region from = regions->items[whole];
  if (!add_region(regions, (Region){from.frame, part, from.mask, mask_ink(from.mask, part)}, error))
    return false;
  for (int u = from.first_use; u >= 0; u = regions->uses[u].next) {
    Use use = regions->uses[u];
    use.rect = use_part(&use, &from, part);
    if (!add_use(regions, use, error)) return false;
  }
  return true;
}

static bool cuts_fit(const Region *region, const Rects *cuts) {
  int ink = 0;
  for (int i = 0; i < cuts->count && cuts->count <= CUTS_MOST; i++) {
    Rect part = rect_intersection(region->rect, cuts->items[i]);
    for (int k = 0; k < i; k++)
      if (!rect_empty(rect_intersection(part, cuts->items[k]))) return false;
    ink += rect_empty(part) ? 0 : mask_ink(region->mask, part);
  }
  return ink == region->ink;
}

bool regions_follow_cuts(Regions *regions, Error *error) {
  for (int whole = 0, count = regions->count; whole < count; whole++) {
    Region region = regions->items[whole];
    const Rects *cuts = &regions->job->frames[region.frame].cuts;
    if (!region.uses || !cuts_fit(&region, cuts)) continue;
    for (int i = 0; i < cuts->count; i++) {
      Rect part = rect_intersection(region.rect, cuts->items[i]);
      if (!rect_empty(part)) part = mask_box(region.mask, part);
      if (!rect_empty(part) && !regions_add_part(regions, whole, part, error)) return false;
    }
    regions->items[whole].uses = 0;
  }
  return true;
}

void regions_merge(Regions *regions, int kept, int dropped, int turn) {
  Region *into = &regions->items[kept], *from = &regions->items[dropped];
  for (int u = from->first_use; turn && u >= 0; u = regions->uses[u].next) regions->uses[u].turn ^= turn;
  regions->uses[into->last_use].next = from->first_use;
  into->last_use = from->last_use;
  into->uses += from->uses;
  from->uses = 0;
}

const Pixel *frame_pixels(const Job *job, int frame, int x, int y, int count, Pixel *spare) {
  const Image *image = &job->frames[frame].image;
  if (x >= 0 && y >= 0 && x + count <= image->width && y < image->height) return image_row(image, y) + x;
  pixels_copy(&(Image){count, 1, spare}, 0, 0, image, (Rect){x, y, count, 1}, 0,
              frame_edge(&job->frames[frame], job->edge));
  return spare;
}

bool frames_agree(const Job *job, int frame, Rect rect, int other, int dx, int dy) {
  enum { STRETCH = 1024 };
  Pixel spare[2][STRETCH];
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x += STRETCH) {
      int count = min_int(STRETCH, rect.x + rect.width - x);
      if (memcmp(frame_pixels(job, frame, x, y, count, spare[0]),
                 frame_pixels(job, other, x + dx, y + dy, count, spare[1]),
                 (size_t)count * sizeof(Pixel)) != 0)
        return false;
    }
  return true;
}

// In n pieces, an outline keeps about 1/n of its box's clear pixels, so the n-th saves about 1/n² of them. A
// region then takes sqrt(clear / (uses * price)) pieces, but at least one; each pass settles more of those.
double regions_price(const Regions *regions, int64_t draws) {
  double root = 1;
  for (int pass = 0; pass < 4; pass++) {
    double demand = 0, left = (double)draws;
    for (int i = 0; i < regions->count; i++) {
      const Region *region = &regions->items[i];
      double wish = sqrt((double)(stored_pixels(region->rect, 0) - region->ink) * region->uses);
      if (wish > root * region->uses)
        demand += wish;
      else
        left -= region->uses;
    }
    root = fmax(root, demand / fmax(left, 1));
  }
  return root * root;
}
