// atlasrun.native.cycle: looks for one cycle in frames that it is shown a batch at a time.
#include "video/cycle.h"
#include "binding.h"

#define SEARCH_TYPE "atlasrun.cycle search"

static int release(lua_State *L) {
  likeness_free(luaL_checkudata(L, 1, SEARCH_TYPE));
  return 0;
}

static int add(lua_State *L) {
  Likeness *likeness = luaL_checkudata(L, 1, SEARCH_TYPE);
  int count = 0;
  const Item *items = push_image_items(L, 2, &count);
  lua_toclose(L, -1);
  const Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
  for (int i = 0; i < count; i++) images[i] = &items[i].image;
  Error error;
  return likeness_add(likeness, images, count, &error) ? 0 : raise_error(L, &error);
}

static int find(lua_State *L) {
  Likeness *likeness = luaL_checkudata(L, 1, SEARCH_TYPE);
  Cycle cycle;
  Error error;
  bool done = likeness_measure(likeness, &error) && cycle_find(likeness, &cycle, &error);
  likeness_free(likeness);
  if (!done) return raise_error(L, &error);
  if (!cycle.length) return 0;
  lua_newtable(L);
  set_integer(L, "first", cycle.first + 1);
  set_integer(L, "length", cycle.length);
  set_number(L, "seam", cycle.seam);
  set_number(L, "step", cycle.step);
  return 1;
}

static int new_search(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add}, {"find", find}, {0}};
  static const HandleType type = {SEARCH_TYPE, release, methods};
  push_handle(L, &type, sizeof(Likeness));
  return 1;
}

void bind_cycle(lua_State *L) {
  static const luaL_Reg functions[] = {{"search", new_search}, {0}};
  luaL_newlib(L, functions);
}
