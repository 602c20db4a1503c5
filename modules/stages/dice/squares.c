// dice { cell = N }: squares. They count from the cell's corner and not from the ink's, so that tiles and
// the parts that stand still are cut alike in every frame.
#include "stages/dice/cuts.h"

bool dice_squares(Rects *pieces, const Image *image, Rect box, int side, Rules rules, Error *error) {
  for (int y = box.y - box.y % side; y < box.y + box.height; y += side)
    for (int x = box.x - box.x % side; x < box.x + box.width; x += side)
      if (!rects_add_fitting(pieces, image, rect_intersection(box, (Rect){x, y, side, side}), rules, error))
        return false;
  return true;
}
