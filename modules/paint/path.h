// Outlines made of straight edges. Curves and strokes are turned into edges as they are added.
#ifndef PAINT_PATH_H
#define PAINT_PATH_H

#include <stddef.h>

#include "core/error.h"

// Callers keep every coordinate and length within PATH_REACH of 0.
enum { PATH_REACH = 1000000, PATH_EDGES = 1 << 21 };

// Pixel (0, 0) is the square from (0, 0) to (1, 1).
typedef struct {
  double x, y;
} Point;

typedef struct {
  Point from, to;
} Segment;

// Closed loops, filled by the non-zero rule. Starts zeroed. The first failure is kept and what is added
// after it is dropped, so only whoever fills the path need look.
typedef struct {
  Segment *segments;
  size_t count, capacity;
  Point start, pen;
  bool pen_down, failed;
  Error error;
} Path;

// Each adds a shape: filled if `stroke` is 0, and otherwise a line that wide along its outline.
void path_ellipse(Path *path, Point centre, Point radii, double degrees, double stroke);
void path_rectangle(Path *path, Point corner, Point size, double radius, double stroke);
void path_polygon(Path *path, const Point *points, size_t count, double stroke);

// Adds a line through the points, with round joins.
void path_line(Path *path, const Point *points, size_t count, double width, bool round_ends);

void path_free(Path *path);

#endif
