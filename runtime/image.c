// Image handles: their life, and access pixel by pixel.
#include <string.h>

#include "binding.h"

#define IMAGE_TYPE "atlasrun.image"

enum { LEAST_GARBAGE = 16 << 20 };

void collect_images(lua_State *L) {
  static size_t live; // the pixel bytes that the last collection left
  size_t used = memory_used();
  if (used < live) live = used;
  // A collection costs time in proportion to Lua's heap, so a larger heap waits for more garbage.
  size_t heap = (size_t)max_int(lua_gc(L, LUA_GCCOUNT), 0) * 1024;
  size_t slack = heap * 4 > LEAST_GARBAGE ? heap * 4 : LEAST_GARBAGE;
  size_t room = memory_limit() > live ? memory_limit() - live : 0;
  if (used - live <= (slack < room / 4 ? slack : room / 4)) return;
  lua_gc(L, LUA_GCCOLLECT);
  live = memory_used();
}

Image *test_image(lua_State *L, int index) {
  Image *image = luaL_testudata(L, index, IMAGE_TYPE);
  return image && image->pixels ? image : NULL;
}

Image *check_image(lua_State *L, int index) {
  Image *image = luaL_checkudata(L, index, IMAGE_TYPE);
  luaL_argcheck(L, image->pixels, index, "the image has been collected");
  return image;
}

static int release_image(lua_State *L) {
  image_free(luaL_checkudata(L, 1, IMAGE_TYPE));
  return 0;
}

static int index_image(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  const Image *image = check_image(L, 1);
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
  if (strcmp(key, "width") == 0) lua_pushinteger(L, image->width);
  if (strcmp(key, "height") == 0) lua_pushinteger(L, image->height);
  return 1;
}

static int refuse_field(lua_State *L) {
  return luaL_error(L, "an image's fields cannot be set; for another size, make a new image with "
                       "atlas.image, image:crop or image:padded");
}

static int describe_image(lua_State *L) {
  const Image *image = check_image(L, 1);
  lua_pushfstring(L, "image %dx%d", image->width, image->height);
  return 1;
}

static void push_metatable(lua_State *L) {
  static const luaL_Reg events[] = {
      {"__gc", release_image}, {"__newindex", refuse_field}, {"__tostring", describe_image}, {0}};
  if (!luaL_newmetatable(L, IMAGE_TYPE)) return;
  luaL_setfuncs(L, events, 0);
  set_string(L, "__metatable", IMAGE_TYPE);
  luaL_getsubtable(L, -1, "methods");
  lua_pushcclosure(L, index_image, 1);
  lua_setfield(L, -2, "__index");
}

Image *push_image(lua_State *L) {
  collect_images(L);
  Image *image = lua_newuserdatauv(L, sizeof *image, 0);
  *image = (Image){0};
  push_metatable(L);
  lua_setmetatable(L, -2);
  return image;
}

void add_image_methods(lua_State *L, const luaL_Reg *methods) {
  push_metatable(L);
  lua_getfield(L, -1, "methods");
  luaL_setfuncs(L, methods, 0);
  lua_pop(L, 2);
}

void own_image(lua_State *L, Image *image) {
  Error error;
  if (!image_own(image, &error)) raise_error(L, &error);
}

// A channel that arithmetic left fractional is rounded; one that is out of range is the script's slip.
Pixel check_pixel(lua_State *L, int first) {
  static const char *const names[] = {"red", "green", "blue", "alpha"};
  Pixel pixel = 0;
  for (int channel = 0; channel < 4; channel++) {
    int index = first + channel;
    lua_Number value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) + 0.5 : -1;
    if (!(value >= 0 && value < 256))
      luaL_error(L, "a pixel is four numbers from 0 to 255 (r, g, b, a), but its %s is %s", names[channel],
                 lua_isnone(L, index) ? "missing" : luaL_tolstring(L, index, NULL));
    pixel |= (Pixel)value << (8 * channel);
  }
  return pixel;
}

static size_t check_place(lua_State *L, const Image *image) {
  lua_Integer x = luaL_checkinteger(L, 2), y = luaL_checkinteger(L, 3);
  if (x < 0 || y < 0 || x >= image->width || y >= image->height)
    luaL_error(L, "pixel (%I, %I) is out of range: the image is %dx%d, and pixels count from 0", x, y,
               image->width, image->height);
  return (size_t)(y * image->width + x);
}

static void push_pixel(lua_State *L, Pixel pixel) {
  for (int channel = 0; channel < 4; channel++) lua_pushinteger(L, pixel_channel(pixel, channel));
}

static int image_get(lua_State *L) {
  const Image *image = check_image(L, 1);
  push_pixel(L, image->pixels[check_place(L, image)]);
  return 4;
}

static int image_set(lua_State *L) {
  Image *image = check_image(L, 1);
  size_t place = check_place(L, image);
  Pixel pixel = check_pixel(L, 4);
  own_image(L, image);
  image->pixels[place] = pixel;
  return 0;
}

// The function may do anything to the image, so its buffer is looked up afresh after each call.
static int image_map(lua_State *L) {
  Image *image = check_image(L, 1);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  for (int y = 0; y < image->height; y++) {
    for (int x = 0; x < image->width; x++) {
      lua_settop(L, 2);
      lua_pushvalue(L, 2);
      push_pixel(L, image_row(image, y)[x]);
      lua_pushinteger(L, x);
      lua_pushinteger(L, y);
      lua_call(L, 6, LUA_MULTRET);
      luaL_checkstack(L, LUA_MINSTACK, NULL);
      if (!image->pixels) return luaL_error(L, "the image has been collected");
      if (lua_gettop(L) == 2) continue;
      Pixel pixel = check_pixel(L, 3);
      if (pixel == image_row(image, y)[x]) continue;
      own_image(L, image);
      image_row(image, y)[x] = pixel;
    }
  }
  lua_settop(L, 1);
  return 1;
}

static int new_image(lua_State *L) {
  lua_Integer width = luaL_checkinteger(L, 1), height = luaL_checkinteger(L, 2);
  size_t size = 0;
  const char *bytes = luaL_optlstring(L, 3, NULL, &size);
  Image *image = push_image(L);
  Error error;
  if (!image_new(image, width, height, &error)) return raise_error(L, &error);
  if (!bytes) return 1;
  luaL_argcheck(L, size == image_area(image) * sizeof(Pixel), 3, "it must hold four bytes for each pixel");
  memcpy(image->pixels, bytes, size);
  return 1;
}

static int is_image(lua_State *L) {
  lua_pushboolean(L, test_image(L, 1) != NULL);
  return 1;
}

void bind_image(lua_State *L) {
  static const luaL_Reg methods[] = {{"get", image_get}, {"set", image_set}, {"map", image_map}, {0}};
  static const luaL_Reg functions[] = {{"new", new_image}, {"is_image", is_image}, {0}};
  add_image_methods(L, methods);
  luaL_newlib(L, functions);
  push_metatable(L);
  lua_getfield(L, -1, "methods");
  lua_setfield(L, -3, "methods");
  lua_pop(L, 1);
}
