#include "stages/key/dither.h"

#include <stdlib.h>

#include "core/memory.h"
#include "stages/key/color.h"

enum {
  COLORS = 256,
  SLOTS = 1024,
  RIM = 4,     // pixels of the figure beside the backdrop
  TILE = 8,    // pixels a side: a pattern has its mean colour there
  COARSE = 10, // levels between neighbouring pixels; a finer pattern passes for grain
  GENTLE = 10, // levels between the means of neighbouring tiles of backdrop
  SAME = 48,   // levels between any of those and the backdrop's shade
};

typedef struct {
  Pixel colors[SLOTS];
  bool in_backdrop[SLOTS];
  int count;
} Palette;

// The colour's slot, or -1 if there are too many colours for a palette.
static int slot_of(Palette *palette, Pixel color) {
  color |= pixel_of(0, 0, 0, 255);
  int slot = (int)(color * 2654435761u >> 22);
  while (palette->colors[slot] && palette->colors[slot] != color) slot = (slot + 1) % SLOTS;
  if (palette->colors[slot]) return slot;
  palette->colors[slot] = color;
  return ++palette->count > COLORS ? -1 : slot;
}

// An edge has one step, and a dot of a pattern two.
static bool is_dot(const Pixel *pixel) {
  return pixel_distance(pixel[-1], pixel[0]) >= COARSE && pixel_distance(pixel[0], pixel[1]) >= COARSE &&
         pixel_distance(pixel[-1], pixel[1]) <= pixel_distance(pixel[-1], pixel[0]);
}

static bool is_dithered(Palette *palette, const Image *picture) {
  int dots = 0, total = 0;
  for (int y = 0; y < picture->height; y += 1 + picture->height / 32) {
    const Pixel *row = image_row(picture, y);
    for (int i = 1; i <= TILE; i++, total += 2)
      dots += is_dot(row + i) + is_dot(row + picture->width - 1 - i);
  }
  if (20 * dots < total) return false;
  for (size_t i = 0; i < image_area(picture); i++)
    if (slot_of(palette, picture->pixels[i]) < 0) return false;
  return true;
}

typedef struct {
  Pixel mean;
  bool reached;
} Tile;

typedef struct {
  Tile *tiles;
  int *queue;
  int columns, rows;
} Grid;

static Pixel tile_pixel(const Image *picture, const Grid *grid, int tile, int index) {
  return image_row(picture,
                   tile / grid->columns * TILE + index / TILE)[tile % grid->columns * TILE + index % TILE];
}

// Lists the tiles along the edge that have about its commonest mean colour, which goes to `shade`.
static int seed_from_edge(const Grid *grid, const Image *picture, Pixel *shade) {
  int columns = grid->columns, edge = 0, most = 0, count = 0;
  for (int i = 0; i < columns * grid->rows; i++) {
    Vec sum = {0};
    for (int j = 0; j < TILE * TILE; j++) sum += vec_of(tile_pixel(picture, grid, i, j));
    grid->tiles[i].mean = vec_pixel(sum / (TILE * TILE), 255);
    if (i < columns || i >= columns * (grid->rows - 1) || (i + 1) % columns < 2) grid->queue[edge++] = i;
  }
  for (int i = 0; i < edge; i += 1 + edge / 64) {
    Pixel mean = grid->tiles[grid->queue[i]].mean;
    int alike = 0;
    for (int j = 0; j < edge; j++)
      alike += max_int(SAME - pixel_distance(mean, grid->tiles[grid->queue[j]].mean), 0);
    if (alike > most) most = alike, *shade = mean;
  }
  for (int i = 0; i < edge; i++) {
    Tile *tile = &grid->tiles[grid->queue[i]];
    tile->reached = pixel_distance(tile->mean, *shade) <= SAME / 2;
    if (tile->reached) grid->queue[count++] = grid->queue[i];
  }
  return count;
}

// Floods the tiles from the edge while their mean changes gently. The colours of those that do not border on
// the figure are the backdrop's. Returns its shade, or 0 if they are too many for a pattern.
static Pixel learn_backdrop(Palette *palette, const Grid *grid, const Image *picture) {
  Pixel shade = 0;
  int count = seed_from_edge(grid, picture, &shade), columns = grid->columns, colors = 0;
  for (int next = 0; next < count; next++) {
    int at = grid->queue[next];
    const int sides[4] = {at % columns ? at - 1 : -1, (at + 1) % columns ? at + 1 : -1, at - columns,
                          at + columns};
    bool inner = true;
    for (int side = 0; side < 4; side++) {
      if (sides[side] < 0 || sides[side] >= columns * grid->rows) continue;
      Tile *tile = &grid->tiles[sides[side]];
      bool alike = pixel_distance(tile->mean, grid->tiles[at].mean) <= GENTLE &&
                   pixel_distance(tile->mean, shade) <= SAME;
      if (alike && !tile->reached) grid->queue[count++] = sides[side];
      tile->reached |= alike;
      inner &= alike;
    }
    for (int j = 0; inner && j < TILE * TILE; j++)
      palette->in_backdrop[slot_of(palette, tile_pixel(picture, grid, at, j))] = true;
  }
  for (int slot = 0; slot < SLOTS; slot++) colors += palette->in_backdrop[slot];
  return colors <= COLORS / 8 ? shade : 0;
}

// The figure's own patterns may use a colour of the backdrop's here and there.
static bool amid_backdrop(Palette *palette, const Image *picture, int x, int y) {
  Rect near = rect_intersection((Rect){x - 1, y - 1, 3, 3}, image_rect(picture));
  int count = 0;
  for (int v = near.y; v < near.y + near.height; v++)
    for (int u = near.x; u < near.x + near.width; u++)
      count += palette->in_backdrop[slot_of(palette, image_row(picture, v)[u])];
  return count >= 3;
}

// The mean of a pixel and the neighbours that may be dots of the same pattern.
static Pixel evened(const Image *flat, int x, int y, int step) {
  Rect near = rect_intersection((Rect){x - 1, y - 1, 3, 3}, image_rect(flat));
  Pixel own = image_row(flat, y)[x];
  Vec sum = {0}; // with the weight as the fourth number
  for (int v = near.y; v < near.y + near.height; v++) {
    for (int u = near.x; u < near.x + near.width; u++) {
      Pixel other = image_row(flat, v)[u];
      if (pixel_alpha(other) && pixel_distance(other, own) <= step)
        sum += (float)((1 + (u == x)) * (1 + (v == y))) * (vec_of(other) + (Vec){0, 0, 0, 1});
    }
  }
  return vec_pixel(sum / sum[3], pixel_alpha(own));
}

static bool is_near(const Image *flat, int x, int y, Pixel shade) {
  Rect near = rect_intersection(rect_grown((Rect){x, y, 1, 1}, RIM), image_rect(flat));
  for (int v = near.y; v < near.y + near.height; v++)
    for (int u = near.x; u < near.x + near.width; u++)
      if (image_row(flat, v)[u] == shade) return true;
  return false;
}

// Paints the backdrop in its one shade. On the figure's rim the dots would be taken for opacity, so they go
// too.
static bool flatten(Image *picture, Palette *palette, Pixel shade, Error *error) {
  Image flat;
  if (!image_own(picture, error) || !image_new_raw(&flat, picture->width, picture->height, error))
    return false;
  int step = 0; // between the pattern's colours, in levels
  for (int slot = 0; slot < SLOTS; slot++)
    if (palette->in_backdrop[slot]) step = max_int(step, pixel_distance(palette->colors[slot], shade));
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++) {
      Pixel pixel = image_row(picture, y)[x];
      bool bare = pixel_alpha(pixel) == 255 && palette->in_backdrop[slot_of(palette, pixel)];
      image_row(&flat, y)[x] = bare && amid_backdrop(palette, picture, x, y) ? shade : pixel;
    }
  }
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++) {
      Pixel pixel = image_row(&flat, y)[x];
      bool rim = pixel != shade && pixel_alpha(pixel) && is_near(&flat, x, y, shade);
      image_row(picture, y)[x] = rim ? evened(&flat, x, y, step * 3 / 2) : pixel;
    }
  }
  image_free(&flat);
  return true;
}

bool dither_flatten(Image *picture, Pixel *shade, Error *error) {
  Palette palette = {0};
  if (min_int(picture->width, picture->height) < 4 * TILE || !is_dithered(&palette, picture)) return true;
  Grid grid = {.columns = picture->width / TILE, .rows = picture->height / TILE};
  size_t tiles = (size_t)grid.columns * (size_t)grid.rows;
  grid.tiles = memory_array(tiles, sizeof(Tile), error);
  grid.queue = memory_array(tiles, sizeof(int), error);
  bool done = grid.tiles && grid.queue;
  Pixel mean = done ? learn_backdrop(&palette, &grid, picture) : 0;
  free(grid.tiles);
  free(grid.queue);
  if (mean) *shade = mean;
  return done && (!mean || flatten(picture, &palette, mean, error));
}
