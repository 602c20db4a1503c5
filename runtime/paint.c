// The painting methods of images. Each returns the image, and takes its pixels only after the last step that
// can run Lua code.
#include "binding.h"
#include "style.h"

static double check_coordinate(lua_State *L, int index, const char *what) {
  return check_within(L, index, what, -PATH_REACH, PATH_REACH);
}

static double check_length(lua_State *L, int index, const char *what) {
  return check_within(L, index, what, 0, PATH_REACH);
}

// The x and y that follow the image. Reading them first also catches image.circle for image:circle.
static Point check_position(lua_State *L) {
  check_image(L, 1);
  double x = check_coordinate(L, 2, "x");
  return (Point){x, check_coordinate(L, 3, "y")};
}

// The list that follows the image. The points live in a userdata on the stack, so an error leaks nothing.
static const Point *check_points(lua_State *L, size_t *count) {
  check_image(L, 1);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 3);
  size_t length = lua_rawlen(L, 2);
  *count = length / 2;
  if (*count > PATH_EDGES) luaL_error(L, "the shape has over %d points; draw it in parts", PATH_EDGES);
  Point *points = lua_newuserdatauv(L, *count * sizeof(Point), 0);
  for (size_t i = 0; i < length; i += 2) {
    bool numbers = lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TNUMBER;
    if (lua_rawgeti(L, 2, (lua_Integer)i + 2) != LUA_TNUMBER || !numbers || i + 1 == length)
      luaL_error(L, "points are a flat list of numbers, { x1, y1, x2, y2, ... }; point %d is not two numbers",
                 (int)(i / 2 + 1));
    points[i / 2].x = check_coordinate(L, -2, "a point's x");
    points[i / 2].y = check_coordinate(L, -1, "a point's y");
    lua_pop(L, 2);
  }
  return points;
}

static int finish(lua_State *L, bool ok, Error *error) {
  if (!ok) raise_error(L, error);
  lua_settop(L, 1);
  return 1;
}

static int fill(lua_State *L, Image *image, Path *path, const Style *style) {
  Error error;
  bool ok = paint_path(image, path, &style->brush, &error);
  path_free(path);
  return finish(L, ok, &error);
}

static int paint_ellipse(lua_State *L, Point centre, Point radii, const Style *style) {
  Image *image = check_image(L, 1);
  Path path = {0};
  path_ellipse(&path, centre, radii, style->angle, style->stroke);
  return fill(L, image, &path, style);
}

static int image_circle(lua_State *L) {
  Point centre = check_position(L);
  double radius = check_length(L, 4, "the radius");
  Style style;
  check_style(L, 5, SHAPE_FIELDS ", stroke", &style);
  return paint_ellipse(L, centre, (Point){radius, radius}, &style);
}

static int image_ellipse(lua_State *L) {
  Point centre = check_position(L), radii;
  radii.x = check_length(L, 4, "the x radius");
  radii.y = check_length(L, 5, "the y radius");
  Style style;
  check_style(L, 6, SHAPE_FIELDS ", stroke, angle", &style);
  return paint_ellipse(L, centre, radii, &style);
}

static int image_rectangle(lua_State *L) {
  Point corner = check_position(L), size;
  size.x = check_length(L, 4, "the width");
  size.y = check_length(L, 5, "the height");
  Style style;
  check_style(L, 6, SHAPE_FIELDS ", stroke, radius", &style);
  Image *image = check_image(L, 1);
  Path path = {0};
  path_rectangle(&path, corner, size, style.radius, style.stroke);
  return fill(L, image, &path, &style);
}

static int image_polygon(lua_State *L) {
  size_t count = 0;
  const Point *points = check_points(L, &count);
  Style style;
  check_style(L, 3, SHAPE_FIELDS ", stroke", &style);
  Image *image = check_image(L, 1);
  Path path = {0};
  path_polygon(&path, points, count, style.stroke);
  return fill(L, image, &path, &style);
}

static int image_line(lua_State *L) {
  size_t count = 0;
  const Point *points = check_points(L, &count);
  Style style;
  check_style(L, 3, SHAPE_FIELDS ", width, round", &style);
  Image *image = check_image(L, 1);
  Path path = {0};
  path_line(&path, points, count, style.width, style.round_ends);
  return fill(L, image, &path, &style);
}

static int check_offset(lua_State *L, int index, const char *what) {
  if (lua_isnoneornil(L, index)) return 0;
  double offset = check_coordinate(L, index, what);
  if (offset != (int)offset) luaL_error(L, "%s must be a whole number of pixels, not %f", what, offset);
  return (int)offset;
}

static int image_composite(lua_State *L) {
  check_image(L, 2);
  int x = check_offset(L, 3, "x"), y = check_offset(L, 4, "y");
  Brush brush;
  check_blending(L, 5, &brush);
  Error error;
  return finish(
      L, paint_image(check_image(L, 1), check_image(L, 2), x, y, brush.blend, brush.opacity, &error), &error);
}

static int image_blur(lua_State *L) {
  Image *image = check_image(L, 1);
  Error error;
  return finish(L, paint_blur(image, check_within(L, 2, "the radius", 0, BLUR_RADIUS), &error), &error);
}

void bind_paint(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"circle", image_circle},       {"ellipse", image_ellipse},
      {"rectangle", image_rectangle}, {"polygon", image_polygon},
      {"line", image_line},           {"composite", image_composite},
      {"blur", image_blur},           {NULL, NULL},
  };
  add_image_methods(L, methods);
  lua_newtable(L);
}
