// Other tools' mattes, read and applied on all cores.
#include "shape/cover.h"

#include "binding.h"
#include "core/threads.h"

typedef struct {
  Item *images;
  const Item *covers;
} Pairs;

static bool read_one(void *context, int index, Error *error) {
  Item *item = (Item *)context + index;
  Image cover = {0};
  CoverKind kind = COVER_ALPHA;
  bool done = cover_read(&cover, &kind, &item->image, error);
  image_replace(&item->image, &cover);
  item->numbers[0] = kind;
  return done;
}

static bool apply_one(void *context, int index, Error *error) {
  const Pairs *pairs = context;
  Image result = {0};
  bool done = cover_apply(&result, &pairs->images[index].image, &pairs->covers[index].image, error);
  image_replace(&pairs->images[index].image, &result);
  return done;
}

static void push_images(lua_State *L, Item *items, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    image_replace(push_image(L), &items[i].image);
    lua_rawseti(L, -2, i + 1);
  }
}

static int read_all(lua_State *L) {
  static const char *const kinds[] = {
      [COVER_ALPHA] = "alpha", [COVER_GREY] = "grey", [COVER_COLOR] = "color"};
  collect_images(L);
  int count = 0;
  Item *items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, read_one, items, &error)) return raise_error(L, &error);
  push_images(L, items, count);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, kinds[items[i].numbers[0]]);
    lua_rawseti(L, -2, i + 1);
  }
  return 2;
}

static int apply_all(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  collect_images(L);
  int count = 0, covers = 0;
  Pairs pairs = {push_image_items(L, 1, &count)};
  lua_toclose(L, -1);
  pairs.covers = push_image_items(L, 2, &covers);
  lua_toclose(L, -1);
  luaL_argcheck(L, covers == count, 2, "each image needs one cover");
  Error error;
  if (!threads_run(count, apply_one, &pairs, &error)) return raise_error(L, &error);
  push_images(L, pairs.images, count);
  return 1;
}

void bind_cover(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_all}, {"apply", apply_all}, {0}};
  luaL_newlib(L, functions);
}
