// A frame: its cels and groups, from the bottom up.
#include <stdio.h>
#include <stdlib.h>

#include "codec/aseprite/blend.h"
#include "codec/aseprite/cel.h"
#include "codec/profile.h"
#include "core/threads.h"

typedef struct {
  const AseSprite *sprite;
  AseRequest request;
  Image *const *images;
} Drawing;

// One cel, or all those of a group that is drawn by itself first.
typedef struct {
  const AseCel *cels;
  size_t count;
  int layer, order, z;
  bool background;
} Stratum;

static bool blame_layer(const AseLayer *layer, Error *error) {
  char subject[96];
  int length = (int)layer->name.size;
  if (length > 80)
    for (length = 80; length && (layer->name.data[length] & 0xc0) == 0x80;) length--; // whole characters
  (void)snprintf(subject, sizeof subject, "layer '%.*s'", length, (const char *)layer->name.data);
  error_prefix(error, subject);
  return false;
}

// A z-index moves a cel by that many layers, and past the layer whose place it lands on.
static int compare_strata(const void *first, const void *second) {
  const Stratum *a = first, *b = second;
  if (a->background != b->background) return b->background - a->background;
  return a->order != b->order ? a->order - b->order : a->z - b->z;
}

static size_t stack(const Drawing *drawing, const Stratum *group, int level, Stratum *strata) {
  const AseSprite *sprite = drawing->sprite;
  const AseLayer *layers = sprite->layers.items;
  size_t count = 0;
  for (size_t i = 0; i < group->count; i++) {
    const AseCel *cel = &group->cels[i];
    if (!drawing->request.shown[cel->layer]) continue;
    int layer = cel->layer;
    while (sprite->isolates_groups && layers[layer].level > level) layer = layers[layer].parent;
    int z = layer == cel->layer ? cel->z : 0, place = sprite->isolates_groups ? layers[layer].rank : layer;
    if (!count || strata[count - 1].layer != layer)
      strata[count++] = (Stratum){cel, 0, layer, place + z, z, layers[layer].background};
    strata[count - 1].count = (size_t)(cel - strata[count - 1].cels) + 1;
  }
  qsort(strata, count, sizeof *strata, compare_strata);
  return count;
}

static bool draw_content(const Drawing *drawing, const AsePalette *palette, const Stratum *group, int level,
                         AseCanvas *canvas, Error *error);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than LIMIT_ASEPRITE_DEPTH
static bool draw_group(const Drawing *drawing, const AsePalette *palette, const Stratum *group,
                       AseCanvas *canvas, Error *error) {
  const AseLayer *layer = &drawing->sprite->layers.items[group->layer];
  Rect box = {0};
  for (size_t i = 0; i < group->count; i++)
    if (drawing->request.shown[group->cels[i].layer])
      box = rect_union(box, ase_cel_box(drawing->sprite, &group->cels[i]));
  if (rect_empty(box)) return true;
  AseCanvas own = {.box = box};
  bool done = image_new(&own.image, box.width, box.height, error) &&
              draw_content(drawing, palette, group, layer->level + 1, &own, error);
  for (int y = 0; done && y < box.height; y++)
    ase_blend_row(ase_canvas_at(canvas, box.x, box.y + y), image_row(&own.image, y), box.width, layer->blend,
                  layer->opacity);
  image_free(&own.image);
  return done;
}

// NOLINTNEXTLINE(misc-no-recursion): likewise
static bool draw_content(const Drawing *drawing, const AsePalette *palette, const Stratum *group, int level,
                         AseCanvas *canvas, Error *error) {
  Stratum *strata = memory_array(group->count, sizeof *strata, error);
  bool done = strata != NULL;
  size_t count = done ? stack(drawing, group, level, strata) : 0;
  for (size_t i = 0; done && i < count; i++) {
    const AseLayer *layer = &drawing->sprite->layers.items[strata[i].layer];
    if (layer->kind == ASE_GROUP)
      done = draw_group(drawing, palette, &strata[i], canvas, error);
    else
      done =
          ase_draw_cel(drawing->sprite, strata[i].cels, palette, canvas, error) || blame_layer(layer, error);
  }
  free(strata);
  return done;
}

static bool draw_frame(void *context, int index, Error *error) {
  const Drawing *drawing = context;
  const AseSprite *sprite = drawing->sprite;
  const AseFrame *frame = &sprite->frames.items[drawing->request.first + index];
  const AsePalette *palette = &sprite->palettes.items[frame->palette];
  Image *image = drawing->images[index];
  if (!image_new(image, sprite->width, sprite->height, error)) return false;
  if (sprite->unit == 1) {
    // The clear index keeps its colour, as in a PNG that Aseprite exports. On a background it is not clear.
    bool solid = sprite->layers.count && sprite->layers.items[0].background && drawing->request.shown[0];
    Pixel ground = palette->colors[sprite->clear_index] & (solid ? 0xffffffff : 0xffffff);
    for (size_t i = 0; ground && i < image_area(image); i++) image->pixels[i] = ground;
  }
  AseCanvas canvas = {*image, image_rect(image)};
  Stratum all = {frame->cel_count ? &sprite->cels.items[frame->first_cel] : NULL, frame->cel_count};
  if (!draw_content(drawing, palette, &all, 0, &canvas, error)) {
    char subject[32];
    (void)snprintf(subject, sizeof subject, "frame %d", drawing->request.first + index + 1);
    error_prefix(error, subject);
    return false;
  }
  return !drawing->request.to_srgb ||
         profile_convert(sprite->profile.data, sprite->profile.size, image, error);
}

bool ase_draw(AseSprite *sprite, AseRequest request, Image *const *images, Error *error) {
  for (size_t i = 0; i < sprite->layers.count; i++) {
    const AseLayer *layer = &sprite->layers.items[i];
    if (layer->kind == ASE_TILEMAP && request.shown[i] && !ase_load_tiles(sprite, layer, error))
      return blame_layer(layer, error);
  }
  Drawing drawing = {sprite, request, images};
  return threads_run(request.count, draw_frame, &drawing, error);
}
