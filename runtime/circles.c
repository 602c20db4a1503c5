// The kernel of the circles stage.
#include "paint/circles.h"
#include "binding.h"
#include "core/limits.h"

static int texture(lua_State *L) {
  CircleSettings settings = {.size = check_int(L, 1, 1, LIMIT_SIDE)};
  settings.min_radius = luaL_checknumber(L, 2);
  settings.max_radius = luaL_checknumber(L, 3);
  settings.gap = luaL_checknumber(L, 4);
  settings.bias = luaL_checknumber(L, 5);
  settings.seed = (uint64_t)luaL_checkinteger(L, 6);
  Error error;
  int count = 0;
  if (!circles_texture(&settings, push_image(L), &count, &error)) raise_error(L, &error);
  lua_pushinteger(L, count);
  return 2;
}

void bind_circles(lua_State *L) {
  static const luaL_Reg functions[] = {{"texture", texture}, {NULL, NULL}};
  luaL_newlib(L, functions);
  set_integer(L, "FINEST", CIRCLES_FINEST);
}
