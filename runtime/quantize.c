// pngquant over several sets of images at once.
#include <stdlib.h>

#include "binding.h"
#include "codec/pngquant.h"
#include "core/palette.h"
#include "core/threads.h"

typedef struct {
  Item *items;
  int *starts; // of each set, and the end of the last
  int colors;
  bool dither;
} Sets;

static bool quantize_set(void *context, int index, Error *error) {
  const Sets *sets = context;
  Item *items = sets->items + sets->starts[index];
  int count = sets->starts[index + 1] - sets->starts[index];
  Image *images = memory_array((size_t)count, sizeof *images, error);
  if (!images) return false;
  for (int i = 0; i < count; i++) images[i] = items[i].image;
  bool done = pngquant_images(images, count, sets->colors, sets->dither, error);
  for (int i = 0; i < count; i++) items[i].image = images[i];
  free(images);
  return done;
}

static int run(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  Sets sets = {.colors = check_int(L, 3, 3, PALETTE_COLORS), .dither = lua_toboolean(L, 4)};
  int count = 0;
  sets.items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  luaL_argcheck(L, lua_rawlen(L, 2) <= (size_t)count, 2, "there are more sets than images");
  int set_count = (int)lua_rawlen(L, 2);
  sets.starts = lua_newuserdatauv(L, ((size_t)set_count + 1) * sizeof(int), 0);
  sets.starts[0] = 0;
  for (int s = 0; s < set_count; s++) {
    lua_rawgeti(L, 2, s + 1);
    sets.starts[s + 1] = sets.starts[s] + check_int(L, -1, 1, count - sets.starts[s]);
    lua_pop(L, 1);
  }
  Error error;
  if (!threads_run(set_count, quantize_set, &sets, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    image_replace(push_image(L), &sets.items[i].image);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_quantize(lua_State *L) {
  static const luaL_Reg functions[] = {{"run", run}, {0}};
  luaL_newlib(L, functions);
}
