// atlasrun.native.animation: the frames of GIF and animated WebP, as images.
#include "binding.h"
#include "codec/exif.h"
#include "video/gif.h"
#include "video/webp.h"

#define GIF_TYPE "atlasrun.gif"
#define WEBP_TYPE "atlasrun.webp"

// The value on top, or nil and the cause.
static int outcome(lua_State *L, bool done, const Error *error) {
  if (done) return 1;
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static int close_webp(lua_State *L) {
  webp_close(luaL_checkudata(L, 1, WEBP_TYPE));
  return 0;
}

static int take_webp(lua_State *L) {
  Webp *webp = luaL_checkudata(L, 1, WEBP_TYPE);
  collect_images(L);
  Image *image = push_image(L);
  luaL_argcheck(L, webp->decoder, 1, "the animation is closed");
  Error error;
  return outcome(L, webp_take(webp, image, &error), &error);
}

static int open_webp(lua_State *L) {
  static const luaL_Reg methods[] = {{"take", take_webp}, {0}};
  static const HandleType type = {WEBP_TYPE, close_webp, methods};
  const char *path = check_path(L, 1);
  Webp *webp = push_handle(L, &type, sizeof *webp);
  Error error;
  bool opened = webp_open(webp, path, &error);
  if (!opened) webp_close(webp);
  return outcome(L, opened, &error);
}

static int close_gif(lua_State *L) {
  gif_close(luaL_checkudata(L, 1, GIF_TYPE));
  return 0;
}

static int take_gif(lua_State *L) {
  Gif *gif = luaL_checkudata(L, 1, GIF_TYPE);
  collect_images(L);
  Image *image = push_image(L);
  luaL_argcheck(L, gif->reader, 1, "the animation is closed");
  Error error;
  return outcome(L, gif_take(gif, image, &error), &error);
}

static int describe_gif(lua_State *L) {
  const Gif *gif = luaL_checkudata(L, 1, GIF_TYPE);
  lua_newtable(L);
  set_integer(L, "width", gif->width);
  set_integer(L, "height", gif->height);
  set_boolean(L, "repeats", gif->repeats);
  if (gif->profile.size) {
    lua_pushlstring(L, (const char *)gif->profile.data, gif->profile.size);
    lua_setfield(L, -2, "profile");
  }
  lua_newtable(L);
  for (size_t i = 0; i < gif->count; i++) {
    lua_pushinteger(L, gif->delays[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "delays");
  return 1;
}

static int open_gif(lua_State *L) {
  static const luaL_Reg methods[] = {{"take", take_gif}, {"describe", describe_gif}, {0}};
  static const HandleType type = {GIF_TYPE, close_gif, methods};
  const char *path = check_path(L, 1);
  Gif *gif = push_handle(L, &type, sizeof *gif);
  Error error;
  bool opened = gif_open(gif, path, &error);
  if (!opened) gif_close(gif);
  return outcome(L, opened, &error);
}

static int turn_of(lua_State *L) {
  size_t size = 0;
  const char *exif = luaL_checklstring(L, 1, &size);
  lua_pushinteger(L, exif_turn((const uint8_t *)exif, size));
  return 1;
}

void bind_animation(lua_State *L) {
  static const luaL_Reg functions[] = {{"gif", open_gif}, {"webp", open_webp}, {"exif_turn", turn_of}, {0}};
  luaL_newlib(L, functions);
}
