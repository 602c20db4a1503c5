// Reads the arguments of the painting methods. No metamethod runs while a table is read.
#ifndef RUNTIME_STYLE_H
#define RUNTIME_STYLE_H

#include <lua.h>

#include "paint/paint.h"

typedef struct {
  Brush brush;
  double stroke, width, radius, angle;
  bool round_ends;
} Style;

// The fields that every shape's style takes. A list of fields is names, each with a comma and a space
// between.
#define SHAPE_FIELDS "color, linear, radial, colors, stops, blend, opacity, antialias"

// The value at `index` as a number from `min` to `max`; `what` names it in the error.
double check_within(lua_State *L, int index, const char *what, double min, double max);

// A colour, or a table that holds no other fields than those listed and says what to paint with.
void check_style(lua_State *L, int index, const char *fields, Style *style);

// Nothing, or a table with `blend` and `opacity`.
void check_blending(lua_State *L, int index, Brush *brush);

#endif
