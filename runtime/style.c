#include "style.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The shortest gradient: its length is divided by.
static const double LEAST_EXTENT = 1e-6;

double check_within(lua_State *L, int index, const char *what, double min, double max) {
  if (lua_type(L, index) != LUA_TNUMBER)
    luaL_error(L, "%s must be a number, not %s", what, luaL_typename(L, index));
  double value = lua_tonumber(L, index);
  if (!(value >= min && value <= max))
    luaL_error(L, "%s must be from %d to %d, not %f", what, (int)min, (int)max, value);
  return value;
}

static double item_within(lua_State *L, int list, int item, const char *what, double min, double max) {
  lua_rawgeti(L, list, item);
  double value = check_within(L, -1, what, min, max);
  lua_pop(L, 1);
  return value;
}

// Pushes a field and gives its index, or pushes nothing and gives 0.
static int push_field(lua_State *L, int table, const char *name) {
  luaL_checkstack(L, 4, NULL);
  lua_pushstring(L, name);
  if (lua_rawget(L, table) != LUA_TNIL) return lua_gettop(L);
  lua_pop(L, 1);
  return 0;
}

static double number_field(lua_State *L, int table, const char *name, double fallback, double min,
                           double max) {
  int field = push_field(L, table, name);
  return field ? check_within(L, field, name, min, max) : fallback;
}

static bool flag_field(lua_State *L, int table, const char *name) {
  int field = push_field(L, table, name);
  if (field && !lua_isboolean(L, field)) luaL_error(L, "%s must be true or false", name);
  return !field || lua_toboolean(L, field);
}

static int list_length(lua_State *L, int index, int least, int most, const char *complaint) {
  size_t length = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  if (length < (size_t)least || length > (size_t)most) luaL_error(L, "%s", complaint);
  return (int)length;
}

static bool is_listed(const char *fields, const char *name) {
  for (const char *at = fields; *at; at += strspn(at, ", ")) {
    size_t length = strcspn(at, ",");
    if (length == strlen(name) && strncmp(at, name, length) == 0) return true;
    at += length;
  }
  return false;
}

static void check_fields(lua_State *L, int table, const char *fields) {
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING) luaL_error(L, "a style's fields have names; it takes %s", fields);
    const char *name = lua_tostring(L, -2);
    if (!is_listed(fields, name)) luaL_error(L, "this style has no field '%s'; it takes %s", name, fields);
  }
}

#define COLOR_FORMS \
  "a name such as \"red\", \"#rgb\", \"#rgba\", \"#rrggbb\", \"#rrggbbaa\" or { r, g, b [, a] }"

// The names that colour options take.
static const char *hex_of_name(const char *name) {
  static const char *const colors[][2] = {{"black", "000"}, {"blue", "00f"},    {"cyan", "0ff"},
                                          {"green", "0f0"}, {"magenta", "f0f"}, {"red", "f00"},
                                          {"white", "fff"}, {"yellow", "ff0"}};
  for (size_t i = 0; i < sizeof colors / sizeof *colors; i++)
    if (strcasecmp(name, colors[i][0]) == 0) return colors[i][1];
  return NULL;
}

static void read_hex(lua_State *L, int index, double *channels) {
  const char *text = lua_tostring(L, index), *digits = hex_of_name(text);
  if (!digits) digits = text + (text[0] == '#');
  size_t length = strlen(digits);
  if (strspn(digits, "0123456789abcdefABCDEF") != length ||
      (length != 3 && length != 4 && length != 6 && length != 8))
    luaL_error(L, "'%s' is not a colour; write " COLOR_FORMS, text);
  size_t step = length > 4 ? 2 : 1;
  for (size_t c = 0; c * step < length; c++) {
    char pair[] = {digits[c * step], digits[c * step + step - 1], 0};
    channels[c] = (double)strtol(pair, NULL, 16);
  }
}

static Tint check_color(lua_State *L, int index) {
  double channels[4] = {0, 0, 0, 255};
  if (lua_type(L, index) == LUA_TSTRING) {
    read_hex(L, index, channels);
  } else {
    int count = list_length(L, index, 3, 4, "a colour is " COLOR_FORMS);
    for (int c = 0; c < count; c++) channels[c] = item_within(L, index, c + 1, "a colour's channel", 0, 255);
  }
  Tint tint = {.channels[3] = (float)(channels[3] / 255)};
  for (int c = 0; c < 3; c++) tint.channels[c] = (float)(channels[c] / 255) * tint.channels[3];
  return tint;
}

static void read_colors(lua_State *L, int table, Brush *brush) {
  _Static_assert(BRUSH_COLORS == 64, "the message names the limit");
  const char *complaint = "a gradient needs colors, a list of 2 to 64 colours";
  int colors = push_field(L, table, "colors"), stops = push_field(L, table, "stops");
  if (!colors) luaL_error(L, "%s", complaint);
  int count = brush->color_count = list_length(L, colors, 2, BRUSH_COLORS, complaint);
  if (stops) list_length(L, stops, count, count, "stops must list one position for each of the colors");
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, colors, i + 1);
    brush->colors[i] = check_color(L, lua_gettop(L));
    lua_pop(L, 1);
    brush->stops[i] = stops ? item_within(L, stops, i + 1, "a stop", 0, 1) : (double)i / (count - 1);
    if (i > 0 && brush->stops[i] < brush->stops[i - 1]) luaL_error(L, "stops must be in rising order");
  }
}

static Point point_item(lua_State *L, int list, int item) {
  double x = item_within(L, list, item, "a gradient's x", -PATH_REACH, PATH_REACH);
  return (Point){x, item_within(L, list, item + 1, "a gradient's y", -PATH_REACH, PATH_REACH)};
}

static void read_linear(lua_State *L, int list, Brush *brush) {
  list_length(L, list, 4, 4, "linear is { x1, y1, x2, y2 }");
  Point from = point_item(L, list, 1), to = point_item(L, list, 3), extent = {to.x - from.x, to.y - from.y};
  if (extent.x * extent.x + extent.y * extent.y < LEAST_EXTENT * LEAST_EXTENT)
    extent = (Point){LEAST_EXTENT, 0};
  brush->shade = SHADE_LINEAR;
  brush->origin = from;
  brush->extent = extent;
}

static double radius_item(lua_State *L, int list, int item) {
  double radius = item_within(L, list, item, "a gradient's radius", 0, PATH_REACH);
  return radius > LEAST_EXTENT ? radius : LEAST_EXTENT;
}

static void read_radial(lua_State *L, int list, Brush *brush) {
  int count = list_length(L, list, 3, 4, "radial is { x, y, radius } or { x, y, x_radius, y_radius }");
  brush->shade = SHADE_RADIAL;
  brush->origin = point_item(L, list, 1);
  brush->extent.x = radius_item(L, list, 3);
  brush->extent.y = radius_item(L, list, count);
}

static void read_shade(lua_State *L, int table, Brush *brush) {
  int color = push_field(L, table, "color");
  int linear = push_field(L, table, "linear"), radial = push_field(L, table, "radial");
  if (!!color + !!linear + !!radial != 1) luaL_error(L, "a style needs one of color, linear and radial");
  if (color && (push_field(L, table, "colors") || push_field(L, table, "stops")))
    luaL_error(L, "colors and stops go with linear or radial, not with color");
  if (linear) read_linear(L, linear, brush);
  if (radial) read_radial(L, radial, brush);
  if (color)
    brush->colors[0] = check_color(L, color);
  else
    read_colors(L, table, brush);
}

static void read_blending(lua_State *L, int table, Brush *brush) {
  brush->opacity = (float)number_field(L, table, "opacity", 1, 0, 1);
  int field = push_field(L, table, "blend");
  if (!field) return;
  for (int i = 0; blend_names[i] && lua_type(L, field) == LUA_TSTRING; i++) {
    if (strcmp(lua_tostring(L, field), blend_names[i]) != 0) continue;
    brush->blend = (Blend)i;
    return;
  }
  luaL_error(L, "blend must be \"over\", \"under\", \"atop\", \"add\", \"multiply\", \"erase\" or \"mask\"");
}

void check_blending(lua_State *L, int index, Brush *brush) {
  *brush = (Brush){.opacity = 1};
  if (lua_isnoneornil(L, index)) return;
  luaL_checktype(L, index, LUA_TTABLE);
  check_fields(L, index, "blend, opacity");
  read_blending(L, index, brush);
}

// { 255, 0, 0 } is a colour, and { color = "#f00" } a style. A colour option's value also has named channels.
static bool is_color(lua_State *L, int index) {
  if (!lua_istable(L, index) || push_field(L, index, "r")) return true;
  bool named = false;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) named = named || lua_type(L, -2) == LUA_TSTRING;
  return !named;
}

void check_style(lua_State *L, int index, const char *fields, Style *style) {
  *style =
      (Style){.brush = {.color_count = 1, .opacity = 1, .antialias = true}, .width = 1, .round_ends = true};
  if (is_color(L, index)) {
    style->brush.colors[0] = check_color(L, index);
    return;
  }
  check_fields(L, index, fields);
  read_shade(L, index, &style->brush);
  read_blending(L, index, &style->brush);
  style->brush.antialias = flag_field(L, index, "antialias");
  style->round_ends = flag_field(L, index, "round");
  style->stroke = number_field(L, index, "stroke", -1, 0, PATH_REACH);
  style->width = number_field(L, index, "width", 1, 0, PATH_REACH);
  style->radius = number_field(L, index, "radius", 0, 0, PATH_REACH);
  style->angle = number_field(L, index, "angle", 0, -PATH_REACH, PATH_REACH);
  // A stroke that has thinned to nothing paints nothing; it does not turn into a fill.
  if (style->stroke == 0) style->brush.opacity = 0;
  if (style->stroke < 0) style->stroke = 0;
}
