#include "cells/frame.h"

#include <stdlib.h>

#include "core/pixels.h"

// The misfit that a frame may gain from common lines: about a twelfth of a cell.
#define AGREEMENT 0.06

static bool agrees(const CellFrame *frame, int axis, const Lines *common) {
  const Edges *edges = &frame->edges[axis];
  return lines_misfit(common, edges) <= lines_misfit(&frame->lines[axis], edges) + AGREEMENT;
}

static bool follow_all(CellFrame **frames, int count, int axis, double pitch, Lines *lines, Error *error) {
  Edges all;
  if (!edges_new(&all, frames[0]->edges[axis].length, error)) return false;
  for (int i = 0; i < count; i++)
    for (int bin = 0; bin < edges_bins(&all); bin++) all.weights[bin] += frames[i]->edges[axis].weights[bin];
  bool done = lines_follow(&all, pitch, lines, error);
  free(all.weights);
  return done;
}

static bool has_edges(const Edges *edges) {
  for (int bin = 0; bin < edges_bins(edges); bin++)
    if (edges->weights[bin] > 0) return true;
  return false;
}

// The lines that edges show over the greatest length.
static const Lines *widest_lines(CellFrame **frames, int count, int axis) {
  const Lines *widest = &frames[0]->lines[axis];
  for (int i = 0, most = -1; i < count; i++) {
    const Lines *lines = &frames[i]->lines[axis];
    if (lines->last - lines->first <= most || !has_edges(&frames[i]->edges[axis])) continue;
    widest = lines;
    most = lines->last - lines->first;
  }
  return widest;
}

// It holds at the outermost lines that edges show, so that a pivot at the feet stays there. All frames get
// the same, so that those which had one pivot still have one.
static void set_transform(CellFrame *frame, int axis, const Lines *common) {
  int first = common->first, last = common->last;
  frame->scale[axis] =
      last > first ? (last - first) / (common->at[last] - common->at[first]) : 1 / common->pitch;
  frame->corner[axis] = first - common->at[first] * frame->scale[axis];
}

bool frames_share_lines(CellFrame **frames, int count, int axis, bool exact, int *size, Error *error) {
  const Lines *widest = widest_lines(frames, count, axis);
  Lines common = {0};
  int agreeing = 0;
  if (!exact && count > 1) {
    if (!follow_all(frames, count, axis, widest->pitch, &common, error)) return false;
    for (int i = 0; i < count; i++) agreeing += agrees(frames[i], axis, &common);
  }
  bool done = 2 * agreeing > count || lines_copy(widest, &common, error);
  for (int i = 0; done && i < count; i++) {
    Lines *own = &frames[i]->lines[axis];
    if (!exact && agrees(frames[i], axis, &common)) done = lines_copy(&common, own, error);
    frames[i]->shift[axis] = lines_shift(own, &common);
    set_transform(frames[i], axis, &common);
  }
  *size = common.cells;
  free(common.at);
  return done;
}

static bool is_opaque(const Image *image) {
  for (size_t i = 0; i < image_area(image); i++)
    if (!pixel_alpha(image->pixels[i])) return false;
  return true;
}

// An opaque picture is continued by its outer cells, and any other by clear ones.
static bool lay_into(CellFrame *frame, Rect box, Error *error) {
  const Image *cells = &frame->cells;
  Image result;
  if (!image_new(&result, box.width, box.height, error)) return false;
  int left = frame->shift[0] - box.x, top = frame->shift[1] - box.y;
  bool opaque = is_opaque(cells);
  for (int y = 0; y < box.height; y++)
    for (int x = 0; x < box.width; x++) {
      int from_x = clamp_int(x - left, 0, cells->width - 1),
          from_y = clamp_int(y - top, 0, cells->height - 1);
      if (opaque || (from_x == x - left && from_y == y - top))
        image_row(&result, y)[x] = image_row(cells, from_y)[from_x];
    }
  image_replace(&frame->cells, &result);
  frame->corner[0] -= box.x;
  frame->corner[1] -= box.y;
  return true;
}

bool frames_share_size(CellFrame **frames, int count, const int size[2], Error *error) {
  Rect box = {0, 0, size[0], size[1]};
  for (int i = 0; i < count; i++) {
    const Image *cells = &frames[i]->cells;
    if (is_opaque(cells)) continue;
    box = rect_union(
        box, rect_moved(pixels_ink_box(cells, image_rect(cells)), frames[i]->shift[0], frames[i]->shift[1]));
  }
  for (int i = 0; i < count; i++)
    if (!lay_into(frames[i], box, error)) return false;
  return true;
}
