// One cel's pixels or tiles, drawn over what is below it.
#ifndef CODEC_ASEPRITE_CEL_H
#define CODEC_ASEPRITE_CEL_H

#include "codec/aseprite/sprite.h"

// An image that stands for a part of the sprite's canvas.
typedef struct {
  Image image;
  Rect box;
} AseCanvas;

static inline Pixel *ase_canvas_at(const AseCanvas *canvas, int x, int y) {
  return image_row(&canvas->image, y - canvas->box.y) + (x - canvas->box.x);
}

// Inflates a tilemap layer's tiles, if that is still to do. No other thread may be at work on the sprite.
bool ase_load_tiles(AseSprite *sprite, const AseLayer *layer, Error *error);
void ase_free_inflated(Bytes *bytes);

// The part of the sprite's canvas that it lies on. Both need the cel's tiles to be loaded.
Rect ase_cel_box(const AseSprite *sprite, const AseCel *cel);
bool ase_draw_cel(const AseSprite *sprite, const AseCel *cel, const AsePalette *palette, AseCanvas *canvas,
                  Error *error);

#endif
