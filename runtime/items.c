// Lists of images and bytes that C owns while threads work on them.
#include "binding.h"
#include "core/limits.h"

#define ITEMS_TYPE "atlasrun.items"

static int release_items(lua_State *L) {
  Item *items = luaL_checkudata(L, 1, ITEMS_TYPE);
  for (size_t i = 0; i < lua_rawlen(L, 1) / sizeof *items; i++) {
    image_free(&items[i].image);
    bytes_free(&items[i].bytes);
  }
  return 0;
}

Item *push_items(lua_State *L, int count) {
  static const HandleType type = {ITEMS_TYPE, release_items};
  return push_handle(L, &type, (size_t)count * sizeof(Item));
}

Item *push_image_items(lua_State *L, int list, int *count) {
  luaL_checktype(L, list, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, list) <= LIMIT_PIECES, list, "the list is too long");
  *count = (int)lua_rawlen(L, list);
  Item *items = push_items(L, *count);
  for (int i = 0; i < *count; i++) {
    lua_rawgeti(L, list, i + 1);
    const Image *image = test_image(L, -1);
    if (image)
      items[i].image = image_share(image);
    else
      luaL_error(L, "entry %d of the list is not an image", i + 1);
    lua_pop(L, 1);
  }
  return items;
}
