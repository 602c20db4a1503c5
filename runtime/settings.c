#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "core/limits.h"

static void set_bound(lua_State *L, const char *name, double bound) {
  if (bound > -1e15 && bound < 1e15 && bound == (double)(lua_Integer)bound)
    set_integer(L, name, (lua_Integer)bound);
  else
    set_number(L, name, bound);
}

static void push_option(lua_State *L, const Option *option) {
  static const char *const types[] = {
      [OPTION_BOOLEAN] = "boolean", [OPTION_INTEGER] = "integer", [OPTION_NUMBER] = "number",
      [OPTION_CHOICE] = "choice",   [OPTION_COLOR] = "color",     [OPTION_SIZE] = "size",
      [OPTION_RECTS] = "rects"};
  lua_newtable(L);
  set_string(L, "name", option->name);
  set_string(L, "type", types[option->type]);
  set_string(L, "default_text", option->fallback);
  set_string(L, "group", option->group);
  set_string(L, "with", option->with);
  set_string(L, "help", option->help);
  set_boolean(L, "required", option->required);
  set_boolean(L, "switchable", option->switchable);
  set_boolean(L, "automatic", option->type == OPTION_COLOR);
  if (option->type == OPTION_INTEGER || option->type == OPTION_NUMBER || option->type == OPTION_SIZE) {
    set_bound(L, "min", option->min);
    set_bound(L, "max", option->max);
  }
  if (!option->choices) return;
  lua_newtable(L);
  for (int i = 0; option->choices[i]; i++) {
    lua_pushstring(L, option->choices[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "choices");
}

void push_options(lua_State *L, const Option *options) {
  lua_newtable(L);
  for (int i = 0; options && options[i].name; i++) {
    push_option(L, &options[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

static int refuse(lua_State *L, const Option *option) {
  return luaL_error(L, "option '%s' has been changed to a value that it cannot take", option->name);
}

// These read the value on top.
static double read_number(lua_State *L, const Option *option, double low, double high) {
  double value = lua_tonumber(L, -1);
  if (lua_type(L, -1) != LUA_TNUMBER || !(value >= low && value <= high)) refuse(L, option);
  return value;
}

static int read_entry(lua_State *L, const Option *option, int index, double low, double high) {
  if (!lua_istable(L, -1)) return refuse(L, option);
  lua_rawgeti(L, -1, index);
  int value = (int)read_number(L, option, low, high);
  lua_pop(L, 1);
  return value;
}

static int read_choice(lua_State *L, const Option *option) {
  if (option->switchable && lua_isboolean(L, -1)) return lua_toboolean(L, -1);
  for (int i = 0; lua_type(L, -1) == LUA_TSTRING && option->choices[i]; i++)
    if (strcmp(option->choices[i], lua_tostring(L, -1)) == 0) return i;
  return refuse(L, option);
}

static Color read_color(lua_State *L, const Option *option) {
  if (!lua_istable(L, -1)) return (Color){.automatic = true};
  Color color = {0};
  for (int channel = 0; channel < 4; channel++)
    color.value |= (Pixel)read_entry(L, option, channel + 1, 0, 255) << (8 * channel);
  color.named = lua_getfield(L, -1, "name") != LUA_TNIL;
  lua_pop(L, 1);
  return color;
}

static void read_rects(lua_State *L, const Option *option, Rects *rects) {
  if (!lua_istable(L, -1)) refuse(L, option);
  size_t count = lua_rawlen(L, -1);
  Error error;
  if (!memory_grow(&rects->items, &rects->capacity, count, sizeof(Rect), &error)) raise_error(L, &error);
  for (; (size_t)rects->count < count; rects->count++) {
    lua_rawgeti(L, -1, rects->count + 1);
    int sides[4];
    for (int i = 0; i < 4; i++) sides[i] = read_entry(L, option, i + 1, 0, LIMIT_SIDE);
    rects->items[rects->count] = (Rect){sides[0], sides[1], sides[2], sides[3]};
    lua_pop(L, 1);
  }
}

static void read_setting(lua_State *L, const Option *option, void *setting) {
  bool given = !lua_isnil(L, -1);
  switch (option->type) {
  case OPTION_BOOLEAN:
    *(bool *)setting = lua_toboolean(L, -1);
    break;
  case OPTION_INTEGER:
    *(int *)setting = given ? (int)read_number(L, option, option->min, option->max) : -1;
    break;
  case OPTION_NUMBER:
    *(double *)setting = given ? read_number(L, option, option->min, option->max) : -1;
    break;
  case OPTION_CHOICE:
    *(int *)setting = given ? read_choice(L, option) : -1;
    break;
  case OPTION_COLOR:
    *(Color *)setting = read_color(L, option);
    break;
  case OPTION_SIZE:
    if (!given) break;
    ((Size *)setting)->width = read_entry(L, option, 1, option->min, option->max);
    ((Size *)setting)->height = read_entry(L, option, 2, option->min, option->max);
    break;
  case OPTION_RECTS:
    if (given) read_rects(L, option, setting);
    break;
  }
}

void free_settings(const Option *options, void *settings) {
  for (const Option *option = options; option && option->name; option++)
    if (option->type == OPTION_RECTS) free(((Rects *)((char *)settings + option->offset))->items);
}

static bool group_has_value(lua_State *L, int table, const Option *options, const char *group) {
  bool found = false;
  for (const Option *option = options; group && option->name; option++) {
    if (!option->group || strcmp(option->group, group) != 0) continue;
    found |= lua_getfield(L, table, option->name) != LUA_TNIL;
    lua_pop(L, 1);
  }
  return found;
}

void read_settings(lua_State *L, int table, const Option *options, void *settings) {
  luaL_checktype(L, table, LUA_TTABLE);
  for (const Option *option = options; option && option->name; option++) {
    bool missing = lua_getfield(L, table, option->name) == LUA_TNIL && (option->fallback || option->required);
    if (missing && !group_has_value(L, table, options, option->group)) refuse(L, option);
    read_setting(L, option, (char *)settings + option->offset);
    lua_pop(L, 1);
  }
}
