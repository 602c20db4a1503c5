// atlasrun.native.aseprite: what an Aseprite file holds, and its frames as images.
#include "binding.h"
#include "codec/aseprite/sprite.h"

#define SPRITE_TYPE "atlasrun.aseprite"

typedef struct {
  Bytes file;
  AseSprite sprite;
} Handle;

static int push_problem(lua_State *L, const Error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static void release(Handle *handle) {
  ase_close(&handle->sprite);
  bytes_free(&handle->file);
}

static int close_sprite(lua_State *L) {
  release(luaL_checkudata(L, 1, SPRITE_TYPE));
  return 0;
}

static AseSprite *check_sprite(lua_State *L) {
  Handle *handle = luaL_checkudata(L, 1, SPRITE_TYPE);
  luaL_argcheck(L, handle->file.data, 1, "the file is closed");
  return &handle->sprite;
}

static void push_named(lua_State *L, AseSpan name) {
  lua_newtable(L);
  lua_pushlstring(L, (const char *)name.data, name.size);
  lua_setfield(L, -2, "name");
}

static void set_list(lua_State *L, const char *name, const int *numbers, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushinteger(L, numbers[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, name);
}

static void set_rect(lua_State *L, const char *name, Rect rect) {
  set_list(L, name, (int[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

typedef void Pusher(lua_State *L, const AseSprite *sprite, size_t index);

static void set_each(lua_State *L, const char *name, const AseSprite *sprite, size_t count, Pusher *push) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push(L, sprite, i);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, name);
}

static void push_duration(lua_State *L, const AseSprite *sprite, size_t index) {
  lua_pushinteger(L, sprite->frames.items[index].duration);
}

static void push_layer(lua_State *L, const AseSprite *sprite, size_t index) {
  const AseLayer *layer = &sprite->layers.items[index];
  push_named(L, layer->name);
  if (layer->parent >= 0) set_integer(L, "parent", layer->parent + 1);
  set_boolean(L, "group", layer->kind == ASE_GROUP);
  set_boolean(L, "visible", layer->visible);
  set_boolean(L, "reference", layer->reference);
}

static void push_tag(lua_State *L, const AseSprite *sprite, size_t index) {
  const AseTag *tag = &sprite->tags.items[index];
  push_named(L, tag->name);
  set_integer(L, "from", tag->from + 1);
  set_integer(L, "to", tag->to + 1);
  set_integer(L, "repeats", tag->repeats);
  set_boolean(L, "reverse", tag->reverse);
  set_boolean(L, "pingpong", tag->pingpong);
}

static void push_slice(lua_State *L, const AseSprite *sprite, size_t index) {
  const AseSlice *slice = &sprite->slices.items[index];
  push_named(L, slice->name);
  lua_createtable(L, (int)slice->key_count, 0);
  for (size_t i = 0; i < slice->key_count; i++) {
    const AseKey *key = &sprite->keys.items[slice->first_key + i];
    lua_newtable(L);
    set_integer(L, "frame", (lua_Integer)key->frame + 1);
    set_rect(L, "box", key->box);
    if (slice->has_center) set_rect(L, "center", key->center);
    if (slice->has_pivot) set_list(L, "pivot", (int[]){key->pivot_x, key->pivot_y}, 2);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "keys");
}

static int describe(lua_State *L) {
  const AseSprite *sprite = check_sprite(L);
  bool has_shape = sprite->pixel_width && sprite->pixel_height;
  lua_newtable(L);
  set_integer(L, "width", sprite->width);
  set_integer(L, "height", sprite->height);
  set_list(L, "pixel", (int[]){has_shape ? sprite->pixel_width : 1, has_shape ? sprite->pixel_height : 1}, 2);
  set_each(L, "durations", sprite, sprite->frames.count, push_duration);
  set_each(L, "layers", sprite, sprite->layers.count, push_layer);
  set_each(L, "tags", sprite, sprite->tags.count, push_tag);
  set_each(L, "slices", sprite, sprite->slices.count, push_slice);
  return 1;
}

static int draw(lua_State *L) {
  static const char *const colors[] = {"stored", "srgb", NULL};
  collect_images(L);
  AseSprite *sprite = check_sprite(L);
  int frames = (int)sprite->frames.count, first = check_int(L, 2, 1, frames);
  AseRequest request = {first - 1, check_int(L, 3, first, frames) - first + 1};
  luaL_checktype(L, 4, LUA_TTABLE);
  request.to_srgb = luaL_checkoption(L, 5, "srgb", colors);
  bool *shown = lua_newuserdatauv(L, sprite->layers.count * sizeof *shown, 0);
  for (size_t i = 0; i < sprite->layers.count; i++) {
    lua_rawgeti(L, 4, (lua_Integer)i + 1);
    shown[i] = lua_toboolean(L, -1);
    lua_pop(L, 1);
  }
  request.shown = shown;
  Image **images = lua_newuserdatauv(L, (size_t)request.count * sizeof(Image *), 0);
  lua_createtable(L, request.count, 0);
  for (int i = 0; i < request.count; i++) {
    images[i] = push_image(L);
    lua_rawseti(L, -2, i + 1);
  }
  Error error;
  return ase_draw(check_sprite(L), request, images, &error) ? 1 : push_problem(L, &error);
}

static int open_sprite(lua_State *L) {
  static const luaL_Reg methods[] = {{"describe", describe}, {"draw", draw}, {0}};
  static const HandleType type = {SPRITE_TYPE, close_sprite, methods};
  const char *path = check_path(L, 1);
  Handle *handle = push_handle(L, &type, sizeof *handle);
  Error error;
  if (ase_read_file(path, &handle->file, &error) &&
      ase_open(&handle->sprite, handle->file.data, handle->file.size, &error))
    return 1;
  release(handle);
  return push_problem(L, &error);
}

void bind_aseprite(lua_State *L) {
  static const luaL_Reg functions[] = {{"open", open_sprite}, {0}};
  luaL_newlib(L, functions);
}
