#include "core/palette.h"

int palette_add(Palette *palette, Pixel color) {
  uint32_t slot = color * 0x9e3779b1U >> 22;
  for (; palette->slots[slot]; slot = (slot + 1) % PALETTE_SLOTS)
    if (palette->colors[palette->slots[slot] - 1] == color) return palette->slots[slot] - 1;
  if (palette->count == PALETTE_COLORS) return -1;
  palette->colors[palette->count++] = color;
  palette->slots[slot] = (uint16_t)palette->count;
  return palette->count - 1;
}

bool palette_add_pixels(Palette *palette, const Image *image, Rect rect) {
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    const Pixel *row = image_row(image, y) + rect.x;
    for (int x = 0; x < rect.width; x++)
      if ((x == 0 || row[x] != row[x - 1]) && palette_add(palette, row[x]) < 0) return false;
  }
  return true;
}
