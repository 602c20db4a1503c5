#include "stages/key/bars.h"

#include <string.h>

#include "core/pixels.h"
#include "core/tint.h"
#include "stages/key/color.h"

enum { LEFT, RIGHT, TOP, BOTTOM, SIDES };

enum {
  SAMPLES = 100,      // along a line, so that a count is a percentage
  PLAIN = 90,         // % of a bar's outermost line that has its colour
  LETTERED = 60,      // % of a line further in, where a label may stand
  INSIDE = 25,        // % at most of the picture's first line, which crosses gutters and the figure
  JOIN = 3,           // lines over which a scaler or a codec blends a bar into the picture
  SMALLEST_SIDE = 48, // pixels; in a smaller picture a straight band is the art's own
  LINE_SHARE = 25,    // a bar with none opposite is at most one part in so many of the picture
};

// A pixel of the line that lies `depth` in from one side of `area`.
static Pixel sample(const Image *image, Rect area, int side, int depth, int index) {
  int along = (2 * index + 1) * (side < TOP ? area.height : area.width) / (2 * SAMPLES);
  if (side >= TOP)
    return image_row(image, area.y + (side == TOP ? depth : area.height - 1 - depth))[area.x + along];
  return image_row(image, area.y + along)[area.x + (side == LEFT ? depth : area.width - 1 - depth)];
}

static int share_of(const Image *image, Rect area, int side, int depth, Pixel color, int tolerance) {
  int count = 0;
  for (int i = 0; i < SAMPLES; i++) {
    Pixel pixel = sample(image, area, side, depth, i);
    count += pixel_alpha(pixel) == 255 && pixel_distance(pixel, color) <= tolerance;
  }
  return count;
}

static int extent(Rect area, int side) {
  return side < TOP ? area.width : area.height;
}

static Rect inset(Rect area, const int depths[SIDES]) {
  return (Rect){area.x + depths[LEFT], area.y + depths[TOP], area.width - depths[LEFT] - depths[RIGHT],
                area.height - depths[TOP] - depths[BOTTOM]};
}

// How many lines on one side have the colour of its outermost, or 0 if they run on to the middle.
static int band_depth(const Image *image, int side, int tolerance, Pixel *color) {
  Rect whole = image_rect(image);
  *color = sample(image, whole, side, 0, SAMPLES / 2);
  if (tint_vivid(*color) || share_of(image, whole, side, 0, *color, tolerance) < PLAIN) return 0;
  for (int depth = 1; depth < extent(whole, side) * 2 / 5; depth++)
    if (share_of(image, whole, side, depth, *color, tolerance) < LETTERED) return depth;
  return 0;
}

// How many of the picture's first lines differ, along most of their length, from those further in.
static int join_depth(const Image *image, Rect area, int side) {
  const int same = 3; // levels
  for (int depth = JOIN; depth > 0; depth--) {
    int differing = 0;
    for (int i = 0; i < SAMPLES; i++)
      differing +=
          pixel_distance(sample(image, area, side, depth - 1, i), sample(image, area, side, JOIN, i)) > same;
    if (differing > LETTERED) return depth;
  }
  return 0;
}

// Labels stand under the panels, so a row needs less of the frame's colour than a column does.
static void find_gutters(Bars *bars, const Image *image, int side, int tolerance) {
  Rect area = bars->area;
  for (int depth = 0, start = 0, end = extent(area, side); depth < end; depth++) {
    if (share_of(image, area, side, depth, bars->color, tolerance) >= (side == TOP ? LETTERED : PLAIN))
      continue;
    if (start < depth && bars->gutter_count < BARS_GUTTERS) {
      Rect gutter = side == TOP ? (Rect){0, start, area.width, depth - start}
                                : (Rect){start, 0, depth - start, area.height};
      bars->gutters[bars->gutter_count++] =
          rect_intersection(rect_grown(gutter, JOIN - 1), (Rect){0, 0, area.width, area.height});
    }
    start = depth + 1;
  }
}

Bars bars_find(const Image *image, int tolerance) {
  Rect whole = image_rect(image);
  Bars bars = {.area = whole};
  if (min_int(image->width, image->height) < SMALLEST_SIDE) return bars;
  int bands[SIDES], depths[SIDES], pairs = 0;
  Pixel colors[SIDES];
  for (int side = 0; side < SIDES; side++) bands[side] = band_depth(image, side, tolerance, &colors[side]);
  for (int side = 0; side < SIDES; side++)
    if (bands[side] && share_of(image, inset(whole, bands), side, JOIN, colors[side], tolerance) > INSIDE)
      return bars; // the band ends at a figure's outline: it is the backdrop
  for (int side = 0; side < SIDES; side++) {
    bool paired =
        bands[side] && bands[side ^ 1] && pixel_distance(colors[side], colors[side ^ 1]) <= tolerance;
    depths[side] = paired || bands[side] * LINE_SHARE <= extent(whole, side) ? bands[side] : 0;
    pairs += paired;
    if (depths[side] && (paired || !bars.color)) bars.color = colors[side];
  }
  if (!bars.color) return bars;
  bars.shape = pairs == SIDES ? BARS_FRAME : pairs ? BARS_PAIR : BARS_LINE;
  Rect inside = inset(whole, depths);
  for (int side = 0; side < SIDES; side++) depths[side] += depths[side] ? join_depth(image, inside, side) : 0;
  bars.area = inset(whole, depths);
  if (bars.shape == BARS_FRAME) {
    find_gutters(&bars, image, LEFT, tolerance);
    find_gutters(&bars, image, TOP, tolerance);
  }
  return bars;
}

bool bars_hold_picture(const Bars *bars, const Image *image, int tolerance) {
  int along = 0, across = bars->area.width < image->width ? TOP : LEFT;
  for (int side = across; side < across + 2; side++)
    along += share_of(image, bars->area, side, 0, bars->color, tolerance);
  return bars->shape == BARS_PAIR && along < SAMPLES;
}

bool bars_remain(const Bars *bars, const Image *image) {
  const int tolerance = 24; // levels
  Rect whole = image_rect(image), area = bars->area;
  const int depths[SIDES] = {area.x, whole.width - area.x - area.width, area.y,
                             whole.height - area.y - area.height};
  for (int side = 0; side < SIDES; side++)
    if (depths[side] && share_of(image, whole, side, 0, bars->color, tolerance) < LETTERED) return false;
  return true;
}

bool bars_remove(const Bars *bars, const Image *image, Image *picture, Error *error) {
  if (bars->shape == BARS_NONE) {
    *picture = image_share(image);
    return true;
  }
  if (!image_new_raw(picture, bars->area.width, bars->area.height, error)) return false;
  pixels_copy(picture, 0, 0, image, bars->area, 0, EDGE_CLEAR);
  for (const Rect *gutter = bars->gutters; gutter < bars->gutters + bars->gutter_count; gutter++)
    for (int y = gutter->y; y < gutter->y + gutter->height; y++)
      memset(image_row(picture, y) + gutter->x, 0, (size_t)gutter->width * sizeof(Pixel));
  return true;
}
