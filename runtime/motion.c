// atlasrun.native.motion: pictures between other pictures.
#include "binding.h"
#include "core/threads.h"
#include "motion/morph.h"

typedef struct {
  const Item *firsts, *seconds;
  Item *made;
  const float *times;
} Morphing;

static bool morph_one(void *context, int index, Error *error) {
  const Morphing *all = context;
  return morph(&all->made[index].image, &all->firsts[index].image, &all->seconds[index].image,
               all->times[index], error);
}

static int morph_all(lua_State *L) {
  luaL_checktype(L, 3, LUA_TTABLE);
  int count = 0, others = 0;
  const Item *firsts = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  const Item *seconds = push_image_items(L, 2, &others);
  lua_toclose(L, -1);
  luaL_argcheck(L, others == count, 2, "the lists must be of one length");
  float *times = lua_newuserdatauv(L, (size_t)count * sizeof *times, 0);
  for (int i = 0; i < count; i++) {
    const Image *a = &firsts[i].image, *b = &seconds[i].image;
    luaL_argcheck(L, a->width == b->width && a->height == b->height, 2, "each pair must be of one size");
    lua_Number time = lua_rawgeti(L, 3, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : -1;
    luaL_argcheck(L, time >= 0 && time <= 1, 3, "each pair needs a time from 0 to 1");
    times[i] = (float)time;
    lua_pop(L, 1);
  }
  Item *made = push_items(L, count);
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, morph_one, &(Morphing){firsts, seconds, made, times}, &error))
    return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    Image *image = push_image(L);
    *image = image_share(&made[i].image);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_motion(lua_State *L) {
  static const luaL_Reg functions[] = {{"morph", morph_all}, {0}};
  luaL_newlib(L, functions);
}
