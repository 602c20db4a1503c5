// A frame as the search sees it: premultiplied, in a space that all frames share, and with the error that
// each pixel may take.
#ifndef HOLD_SHOT_H
#define HOLD_SHOT_H

#include <stdlib.h>

#include "stages/hold/hold.h"

typedef struct {
  HoldFrame *frame;
  int x, y; // its cell's corner in the shared space
  Rect box; // round its ink, in the cell
  int64_t ink;
  int like;       // the earlier frame that it is most like; itself for the first of a clip
  int noise;      // the mean change, in levels, of the still parts of its clip; 0 for clean art
  int flat_slack; // the error allowed where the picture is flat
  Rect slack_box; // in the cell; beyond it, all is flat
  uint8_t *slack;
  double mean_slack; // of its visible pixels
  Image held;        // the new pixels, once there are any
} Shot;

static inline Pixel premultiplied(Pixel pixel) {
  Pixel alpha = pixel >> 24;
  Pixel outer = (pixel & 0xff00ff) * alpha + 0x800080, green = (pixel >> 8 & 255) * alpha + 128;
  return ((outer + (outer >> 8 & 0xff00ff)) >> 8 & 0xff00ff) | ((green + (green >> 8)) & 0xff00) |
         alpha << 24;
}

// The largest difference in one channel.
static inline int pixel_distance(Pixel a, Pixel b) {
  int most = 0;
  for (int c = 0; c < 4; c++) most = max_int(most, abs(pixel_channel(a, c) - pixel_channel(b, c)));
  return most;
}

// Of the cell; clear beyond it.
static inline Pixel shot_pixel(const Shot *shot, int x, int y) {
  const Image *image = &shot->frame->image;
  return x >= 0 && y >= 0 && x < image->width && y < image->height ? premultiplied(image_row(image, y)[x])
                                                                   : 0;
}

static inline Rect shot_box(const Shot *shot) {
  return rect_moved(shot->box, shot->x, shot->y);
}

// How many of the frames, from the first on, are of one clip.
static inline int clip_length(const Shot *shots, int count) {
  int length = 1;
  while (length < count && shots[length].frame->clip == shots->frame->clip) length++;
  return length;
}

// Works out the error that each pixel may take.
bool shot_allow(Shot *shot, int tolerance, Error *error);

// Over those of the pixels that are visible.
int64_t slack_sum(const Pixel *pixels, const uint8_t *slack, int count);

// Fills a rectangle of the shared space, row after row. Beyond the cell, pixels are clear and have no slack.
void shot_read(const Shot *shot, Rect rect, Pixel *pixels, uint8_t *slack);

void shot_free(Shot *shot);

#endif
