#include "codec/gpu/texture.h"

#include "core/pixels.h"
#include "core/spread.h"

size_t shape_bytes(Shape shape) {
  size_t bytes = 0;
  for (int level = 0; level < shape.levels; level++) bytes += shape_level_bytes(shape, level);
  return bytes;
}

Shape texture_shape(const TextureSource *source, int block) {
  Shape shape = {source->page->width, source->page->height, 1, block};
  while (source->mipmaps && max_int(shape.width, shape.height) >> shape.levels) shape.levels++;
  return shape;
}

bool levels_new(Levels *levels, Shape shape, Error *error) {
  for (int level = 0; level < shape.levels; level++) {
    Rect size = shape_level(shape, level);
    if (!image_new_raw(&levels->at[level], size.width, size.height, error)) return false;
  }
  return true;
}

void levels_free(Levels *levels) {
  for (int level = 0; level < MOST_LEVELS; level++) image_free(&levels->at[level]);
}

static Pixel premultiplied(Pixel pixel) {
  int alpha = pixel_alpha(pixel), color[3];
  for (int c = 0; c < 3; c++) color[c] = (pixel_channel(pixel, c) * alpha + 127) / 255;
  return pixel_of(color[0], color[1], color[2], alpha);
}

// Straight colours count by their alpha, unless all are clear.
static Pixel mean_of(const Image *image, Rect part, bool straight) {
  int64_t plain[4] = {0}, weighted[3] = {0}, count = max_int(part.width * part.height, 1);
  int mean[4];
  for (int y = part.y; y < part.y + part.height; y++) {
    for (const Pixel *pixel = image_row(image, y) + part.x, *end = pixel + part.width; pixel < end; pixel++) {
      for (int c = 0; c < 4; c++) plain[c] += pixel_channel(*pixel, c);
      for (int c = 0; c < 3; c++) weighted[c] += (int64_t)pixel_channel(*pixel, c) * pixel_alpha(*pixel);
    }
  }
  for (int c = 0; c < 4; c++) mean[c] = (int)((plain[c] + count / 2) / count);
  for (int c = 0; c < 3 && straight && plain[3]; c++)
    mean[c] = (int)((weighted[c] + plain[3] / 2) / plain[3]);
  return pixel_of(mean[0], mean[1], mean[2], mean[3]);
}

static void reduce(const Image *from, Image *to, bool straight) {
  for (int y = 0; y < to->height; y++) {
    int top = y * from->height / to->height, bottom = (y + 1) * from->height / to->height;
    for (int x = 0; x < to->width; x++) {
      int left = x * from->width / to->width, right = (x + 1) * from->width / to->width;
      image_row(to, y)[x] = mean_of(from, (Rect){left, top, right - left, bottom - top}, straight);
    }
  }
}

// Every format stores a block of one colour exactly. With several colours, its alpha might not stay 0.
static void flatten_clear_blocks(Image *image, int block) {
  for (int y = 0; y < image->height; y += block) {
    for (int x = 0; x < image->width; x += block) {
      Rect part = rect_intersection((Rect){x, y, block, block}, image_rect(image));
      if (!rect_empty(pixels_ink_box(image, part))) continue;
      Pixel color = mean_of(image, part, false);
      for (int row = y; row < y + part.height; row++)
        for (int column = x; column < x + part.width; column++) image_row(image, row)[column] = color;
    }
  }
}

// Colour under alpha 0 costs the encoder least when it is that of the nearest ink, which filtering wants too.
static bool spread_in_rooms(const TextureSource *source, int block, Image *image, Error *error) {
  for (const Rect *piece = source->pieces.items; piece < source->pieces.items + source->pieces.count;
       piece++) {
    Rect room = rect_on_grid(rect_grown(*piece, source->border), block << source->mipmaps);
    if (!spread_color(image, rect_intersection(room, image_rect(image)), error)) return false;
  }
  return true;
}

bool texture_levels(const TextureSource *source, Shape shape, Levels *levels, Error *error) {
  if (!levels_new(levels, shape, error)) return false;
  Image *first = &levels->at[0];
  for (size_t i = 0; i < image_area(first); i++)
    first->pixels[i] = source->straight ? source->page->pixels[i] : premultiplied(source->page->pixels[i]);
  if (source->straight && !spread_in_rooms(source, shape.block, first, error)) return false;
  for (int level = 0; level <= source->mipmaps && source->straight; level++)
    flatten_clear_blocks(first, shape.block << level);
  for (int level = 1; level < shape.levels; level++)
    reduce(&levels->at[level - 1], &levels->at[level], source->straight);
  return true;
}
