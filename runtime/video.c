// atlasrun.native.video: decoders, the pictures that they give, and their conversion to images.
#include <string.h>
#include <zlib.h>

#include "arguments.h"
#include "core/limits.h"
#include "os/pages.h"
#include "video/alpha.h"
#include "video/decoder.h"
#include "video/finish.h"

#define PICTURE_TYPE "atlasrun.picture"
#define DECODER_TYPE "atlasrun.decoder"

enum { WORTH_GIVING_BACK = 100 << 20 };

static int integer_field(lua_State *L, int table, const char *name, int low, int high) {
  lua_getfield(L, table, name);
  int whole = 0;
  lua_Integer value = lua_tointegerx(L, -1, &whole);
  if (!whole || value < low || value > high) luaL_error(L, "`%s` must be from %d to %d", name, low, high);
  lua_pop(L, 1);
  return (int)value;
}

static bool boolean_field(lua_State *L, int table, const char *name) {
  lua_getfield(L, table, name);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

static double share_field(lua_State *L, int table, const char *name) {
  lua_getfield(L, table, name);
  double value = lua_tonumber(L, -1);
  if (!(value > 0 && value < 0.4)) luaL_error(L, "`%s` must be a share of luma", name);
  lua_pop(L, 1);
  return value;
}

static Layout check_layout(lua_State *L, int table) {
  static const char *const models[] = {"rgba", "gray", "yuv", "yuva", NULL};
  luaL_checktype(L, table, LUA_TTABLE);
  lua_getfield(L, table, "model");
  Layout layout = {.model = (Model)luaL_checkoption(L, -1, NULL, models)};
  lua_pop(L, 1);
  layout.width = integer_field(L, table, "width", 1, LIMIT_SIDE);
  layout.height = integer_field(L, table, "height", 1, LIMIT_SIDE);
  layout.depth = integer_field(L, table, "depth", 8, 16);
  layout.half_x = boolean_field(L, table, "half_x");
  layout.half_y = boolean_field(L, table, "half_y");
  return layout;
}

static Conversion check_conversion(lua_State *L, int table) {
  luaL_checktype(L, table, LUA_TTABLE);
  Conversion conversion = {.full_range = boolean_field(L, table, "full_range")};
  conversion.red = share_field(L, table, "red");
  conversion.blue = share_field(L, table, "blue");
  conversion.site_x = integer_field(L, table, "site_x", -1, 1);
  conversion.site_y = integer_field(L, table, "site_y", -1, 1);
  lua_getfield(L, table, "crop");
  conversion.crop.x = integer_field(L, -1, "x", 0, LIMIT_SIDE);
  conversion.crop.y = integer_field(L, -1, "y", 0, LIMIT_SIDE);
  conversion.crop.width = integer_field(L, -1, "width", 1, LIMIT_SIDE);
  conversion.crop.height = integer_field(L, -1, "height", 1, LIMIT_SIDE);
  lua_pop(L, 1);
  return conversion;
}

static int failure(lua_State *L, const Error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static int close_picture(lua_State *L) {
  picture_free(luaL_checkudata(L, 1, PICTURE_TYPE));
  return 0;
}

static int measure_site(lua_State *L) {
  const Picture *picture = luaL_checkudata(L, 1, PICTURE_TYPE);
  double site = 0;
  if (picture->data && picture_measure_site(picture, lua_toboolean(L, 2), &site))
    lua_pushnumber(L, site);
  else
    lua_pushnil(L);
  return 1;
}

static int load_picture(lua_State *L) {
  Picture *picture = luaL_checkudata(L, 1, PICTURE_TYPE);
  const Image *image = check_image(L, 2);
  Layout layout = {image->width, image->height, MODEL_RGBA, 8};
  Error error;
  if (!picture_prepare(picture, &layout, &error)) return raise_error(L, &error);
  memcpy(picture->data, image->pixels, layout_bytes(&layout));
  return 0;
}

static int new_picture(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"measure_site", measure_site}, {"load", load_picture}, {"close", close_picture}, {0}};
  static const HandleType type = {PICTURE_TYPE, close_picture, methods};
  push_handle(L, &type, sizeof(Picture));
  return 1;
}

static int convert(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  Conversion conversion = check_conversion(L, 2);
  luaL_argcheck(L, lua_rawlen(L, 1) <= LIMIT_FRAMES, 1, "the list is too long");
  int count = (int)lua_rawlen(L, 1);
  collect_images(L);
  const Picture **pictures = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
  Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    images[i] = push_image(L);
    lua_rawseti(L, -2, i + 1);
  }
  // Nothing from here on can run a finaliser, which could close a picture.
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, 1, i + 1);
    const Picture *picture = pictures[i] = luaL_checkudata(L, -1, PICTURE_TYPE);
    Rect whole = {0, 0, picture->layout.width, picture->layout.height};
    luaL_argcheck(L, picture->data && rect_contains(whole, conversion.crop), 1, "a picture lacks the crop");
    lua_pop(L, 1);
  }
  Error error;
  return pictures_convert(pictures, count, &conversion, images, &error) ? 1 : raise_error(L, &error);
}

static int close_decoder(lua_State *L) {
  decoder_close(luaL_checkudata(L, 1, DECODER_TYPE));
  return 0;
}

static Decoder *check_decoder(lua_State *L) {
  Decoder *decoder = luaL_checkudata(L, 1, DECODER_TYPE);
  luaL_argcheck(L, decoder->process.id, 1, "the decoder has ended");
  return decoder;
}

static int read_line(lua_State *L) {
  const char *line = NULL;
  size_t length = 0;
  Error error;
  if (!decoder_line(check_decoder(L), &line, &length, &error)) return raise_error(L, &error);
  if (line)
    lua_pushlstring(L, line, length);
  else
    lua_pushnil(L);
  return 1;
}

static int expect(lua_State *L) {
  Layout layout = check_layout(L, 2);
  int ahead = check_int(L, 3, 1, LIMIT_FRAMES);
  Decoder *decoder = check_decoder(L);
  luaL_argcheck(L, !decoder->reading, 1, "the decoder already has its layout");
  Error error;
  return decoder_expect(decoder, &layout, ahead, &error) ? 0 : raise_error(L, &error);
}

static int take_decoded(lua_State *L) {
  Decoder *decoder = check_decoder(L);
  luaL_argcheck(L, decoder->reading, 1, "the decoder has no layout yet");
  bool got = false;
  Error error;
  if (!decoder_take(decoder, luaL_checkudata(L, 2, PICTURE_TYPE), &got, &error))
    return raise_error(L, &error);
  lua_pushboolean(L, got);
  return 1;
}

static int finish(lua_State *L) {
  Decoder *decoder = check_decoder(L);
  int status = 0;
  Error error;
  if (!decoder_finish(decoder, &status, &error)) return raise_error(L, &error);
  lua_pushinteger(L, status);
  push_string_from(L, &decoder->packets);
  return 2;
}

static int new_decoder(lua_State *L) {
  static const luaL_Reg methods[] = {{"line", read_line}, {"expect", expect},       {"take", take_decoded},
                                     {"finish", finish},  {"close", close_decoder}, {0}};
  static const HandleType type = {DECODER_TYPE, close_decoder, methods};
  const char *const *arguments = push_arguments(L, 1);
  Decoder *decoder = push_handle(L, &type, sizeof *decoder);
  Error error;
  if (decoder_open(decoder, arguments, &error)) return 1;
  return decoder->process.missing ? failure(L, &error) : raise_error(L, &error);
}

// The images are changed in place.
static int finish_images(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 1) <= LIMIT_FRAMES, 1, "the list is too long");
  Finish finish = {.premultiplied = lua_toboolean(L, 2)};
  finish.profile = (const uint8_t *)luaL_optlstring(L, 3, "", &finish.profile_size);
  int count = (int)lua_rawlen(L, 1);
  Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, 1, i + 1);
    images[i] = check_image(L, -1);
    own_image(L, images[i]);
    lua_pop(L, 1);
  }
  Error error;
  return images_finish(images, count, &finish, &error) ? 0 : raise_error(L, &error);
}

static int weigh_alpha(lua_State *L) {
  AlphaSigns signs = alpha_signs(check_image(L, 1));
  lua_newtable(L);
  set_integer(L, "too_bright", signs.too_bright);
  set_integer(L, "above_alpha", signs.above_alpha);
  for (int i = 0; i < ALPHA_OCTAVES; i++) {
    lua_newtable(L);
    set_integer(L, "pixels", signs.octaves[i].pixels);
    set_integer(L, "alpha", signs.octaves[i].alpha);
    set_integer(L, "color", signs.octaves[i].color);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int size_fits(lua_State *L) {
  lua_Integer width = luaL_checkinteger(L, 1), height = luaL_checkinteger(L, 2);
  Error error;
  if (!image_size_ok(width, height, &error) || !memory_fits((size_t)(width * height) * sizeof(Pixel), &error))
    return failure(L, &error);
  lua_pushboolean(L, true);
  return 1;
}

static int most_pixels(lua_State *L) {
  size_t affordable = memory_limit() / sizeof(Pixel);
  lua_pushinteger(L, affordable < LIMIT_PIXELS ? (lua_Integer)affordable : LIMIT_PIXELS);
  return 1;
}

static int checksum(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 1, &size);
  lua_pushinteger(L, (lua_Integer)crc32_z(0, (const Bytef *)bytes, size));
  return 1;
}

// A long video leaves the heap full of holes the size of its pictures, between the smaller frames that were
// kept. An encoder's buffers are too large for those, so they would count twice towards the peak.
static int give_back_memory(lua_State *L) {
  if (memory_used() < WORTH_GIVING_BACK) return 0;
  lua_gc(L, LUA_GCCOLLECT);
  pages_trim_heap();
  return 0;
}

void bind_video(lua_State *L) {
  static const luaL_Reg functions[] = {{"picture", new_picture},
                                       {"convert", convert},
                                       {"decoder", new_decoder},
                                       {"finish", finish_images},
                                       {"alpha_signs", weigh_alpha},
                                       {"size_fits", size_fits},
                                       {"most_pixels", most_pixels},
                                       {"crc32", checksum},
                                       {"give_back_memory", give_back_memory},
                                       {0}};
  luaL_newlib(L, functions);
}
