#include "core/spread.h"

#include <stdlib.h>

#include "core/memory.h"

// Beyond this many pixels from the ink a colour is copied, not averaged: that compresses far better.
enum { BLENDED_RINGS = 2 };

// Colour spreading over a part of a page, ring by ring. `rings` has a margin that is never entered.
typedef struct {
  Image *page;
  Rect part;
  int stride;
  int *rings; // 0 until a pixel is reached; 1 for ink
  int *queue;
  int queued;
} Spread;

enum { MARGIN = -1 };

static Pixel *pixel_at(const Spread *spread, int place) {
  return image_row(spread->page, spread->part.y + place / spread->stride - 1) + spread->part.x +
         place % spread->stride - 1;
}

static int neighbour(const Spread *spread, int place, int direction) {
  static const int across[8] = {1, -1, 0, 0, 1, -1, 1, -1}, down[8] = {0, 0, 1, -1, 1, 1, -1, -1};
  return place + down[direction] * spread->stride + across[direction];
}

// The mean of the neighbours in earlier rings, those with ink weighted by their alpha.
static Pixel blend_inwards(const Spread *spread, int place) {
  int sums[3] = {0}, total = 0;
  for (int direction = 0; direction < 8; direction++) {
    int other = neighbour(spread, place, direction);
    if (spread->rings[other] <= 0 || spread->rings[other] >= spread->rings[place]) continue;
    Pixel pixel = *pixel_at(spread, other);
    int weight = max_int(pixel_alpha(pixel), 1);
    for (int c = 0; c < 3; c++) sums[c] += weight * pixel_channel(pixel, c);
    total += weight;
  }
  total = max_int(total, 1);
  return pixel_of((sums[0] + total / 2) / total, (sums[1] + total / 2) / total, (sums[2] + total / 2) / total,
                  0);
}

static void flood(Spread *spread) {
  for (int y = 0, place = 0; y < spread->part.height + 2; y++) {
    for (int x = 0; x < spread->stride; x++, place++) {
      if (x == 0 || y == 0 || x > spread->part.width || y > spread->part.height) {
        spread->rings[place] = MARGIN;
      } else if (pixel_alpha(*pixel_at(spread, place))) {
        spread->rings[place] = 1;
        spread->queue[spread->queued++] = place;
      }
    }
  }
  for (int next = 0; next < spread->queued; next++) {
    int from = spread->queue[next];
    for (int direction = 0; direction < 8; direction++) {
      int place = neighbour(spread, from, direction);
      if (spread->rings[place]) continue;
      spread->rings[place] = spread->rings[from] + 1;
      spread->queue[spread->queued++] = place;
      *pixel_at(spread, place) =
          spread->rings[from] <= BLENDED_RINGS ? blend_inwards(spread, place) : *pixel_at(spread, from);
    }
  }
}

bool spread_color(Image *page, Rect part, Error *error) {
  size_t places = (size_t)(part.width + 2) * (size_t)(part.height + 2);
  int *memory = memory_array(2 * places, sizeof(int), error);
  if (!memory) return false;
  flood(&(Spread){page, part, part.width + 2, memory, memory + places});
  free(memory);
  return true;
}
