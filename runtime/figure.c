// The figure in each of a list of images.
#include "shape/figure.h"

#include "binding.h"
#include "core/threads.h"

#define FIGURES_TYPE "atlasrun.figures"

typedef struct {
  const Item *items;
  Figure *figures;
  bool with_silhouettes;
} Survey;

static int release_figures(lua_State *L) {
  Figure *figures = luaL_checkudata(L, 1, FIGURES_TYPE);
  for (size_t i = 0; i < lua_rawlen(L, 1) / sizeof *figures; i++) figure_free(&figures[i]);
  return 0;
}

static bool find_one(void *context, int index, Error *error) {
  const Survey *survey = context;
  return figure_find(&survey->items[index].image, survey->with_silhouettes, &survey->figures[index], error);
}

static void push_figure(lua_State *L, Figure *figure) {
  lua_createtable(L, 0, 8);
  set_integer(L, "x", figure->box.x);
  set_integer(L, "y", figure->box.y);
  set_integer(L, "width", figure->box.width);
  set_integer(L, "height", figure->box.height);
  set_integer(L, "area", figure->area);
  lua_createtable(L, figure->box.width, 0);
  lua_createtable(L, figure->box.width, 0);
  for (int x = 0; x < figure->box.width; x++) {
    lua_pushinteger(L, figure->columns[x].pixels);
    lua_rawseti(L, -3, x + 1);
    lua_pushinteger(L, figure->columns[x].bottom);
    lua_rawseti(L, -2, x + 1);
  }
  lua_setfield(L, -3, "bottoms");
  lua_setfield(L, -2, "columns");
  if (!figure->silhouette.pixels) return;
  image_replace(push_image(L), &figure->silhouette);
  lua_setfield(L, -2, "silhouette");
}

static int find(lua_State *L) {
  static const HandleType type = {FIGURES_TYPE, release_figures};
  Survey survey = {.with_silhouettes = lua_toboolean(L, 2)};
  int count = 0;
  survey.items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  survey.figures = push_handle(L, &type, (size_t)count * sizeof(Figure));
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, find_one, &survey, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    if (survey.figures[i].area > 0)
      push_figure(L, &survey.figures[i]);
    else
      lua_pushboolean(L, false);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_figure(lua_State *L) {
  static const luaL_Reg functions[] = {{"find", find}, {0}};
  luaL_newlib(L, functions);
}
