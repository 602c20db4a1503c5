// Makes a snapshot's graph again. An object that is there already gets its content in place.
#include <string.h>

#include "snapshot.h"

enum { TEXT = 1, STYLE, OBJECTS, PIXELS, NAMES, ORIGINS };

typedef struct {
  lua_State *L;
  const uint8_t *at, *end;
} Reader;

static void require(const Reader *reader, bool sound) {
  if (!sound) luaL_error(reader->L, "not a snapshot of these objects");
}

static Tag take(Reader *reader, uint64_t *number) {
  require(reader, reader->at < reader->end);
  Tag tag = (Tag)*reader->at++;
  *number = 0;
  for (int shift = 0, more = 1; more; shift += 7) {
    require(reader, reader->at < reader->end && shift < 64);
    more = *reader->at & 128;
    *number |= (uint64_t)(*reader->at++ & 127) << shift;
  }
  return tag;
}

static void push_object(lua_State *L, Tag tag, uint64_t number) {
  if (lua_rawgeti(L, OBJECTS, (lua_Integer)number) != LUA_TNIL) return;
  lua_pop(L, 1);
  if (tag == TAG_IMAGE)
    push_image(L);
  else
    lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawseti(L, OBJECTS, (lua_Integer)number);
}

// Returns false if it is nil.
static bool push_value(Reader *reader) {
  lua_State *L = reader->L;
  uint64_t number = 0;
  Tag tag = take(reader, &number);
  if (tag == TAG_STRING || tag == TAG_NAME) {
    require(reader, number <= (uint64_t)(reader->end - reader->at));
    lua_pushlstring(L, (const char *)reader->at, number);
    reader->at += number;
    require(reader, tag == TAG_STRING || lua_rawget(L, NAMES) != LUA_TNIL);
  } else if (tag == TAG_OBJECT || tag == TAG_IMAGE) {
    push_object(L, tag, number);
  } else if (tag == TAG_INTEGER) {
    lua_pushinteger(L, (lua_Integer)(number >> 1 ^ (number & 1 ? UINT64_MAX : 0)));
  } else if (tag == TAG_FLOAT) {
    double value = 0;
    memcpy(&value, &number, sizeof value);
    lua_pushnumber(L, value);
  } else if (tag == TAG_NIL) {
    lua_pushnil(L);
  } else {
    lua_pushboolean(L, tag == TAG_TRUE);
  }
  return tag != TAG_NIL;
}

static void fill_table(Reader *reader, int table) {
  lua_State *L = reader->L;
  require(reader, lua_istable(L, table));
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_copy(L, -2, -1);
    lua_pushnil(L);
    lua_rawset(L, table);
  }
  require(reader, !push_value(reader) || lua_istable(L, -1));
  lua_setmetatable(L, table);
  for (lua_Integer index = 1; push_value(reader); index++) lua_rawseti(L, table, index);
  while (push_value(reader)) {
    push_value(reader);
    lua_rawset(L, table);
  }
}

static void fill_image(Reader *reader, int handle) {
  lua_State *L = reader->L;
  Image *image = luaL_checkudata(L, handle, "atlasrun.image");
  Digest digest = {0};
  push_value(reader);
  const char *text =
      lua_type(L, -1) == LUA_TSTRING && lua_rawlen(L, -1) == sizeof digest ? lua_tostring(L, -1) : NULL;
  require(reader, text);
  if (text) memcpy(&digest, text, sizeof digest);
  lua_rawget(L, PIXELS);
  const Image *pixels = test_image(L, -1);
  require(reader,
          pixels && (!image->pixels || (image->width == pixels->width && image->height == pixels->height)));
  image_set_digest(pixels, digest);
  Image share = image_share(pixels);
  image_replace(image, &share);
  lua_pushvalue(L, handle);
  push_value(reader);
  lua_rawset(L, ORIGINS);
}

int snapshot_restore(lua_State *L) {
  size_t size = 0;
  const uint8_t *text = (const uint8_t *)luaL_checklstring(L, TEXT, &size);
  for (int i = STYLE; i <= PIXELS; i++) luaL_checktype(L, i, LUA_TTABLE);
  lua_settop(L, PIXELS);
  Reader reader = {L, text, text + size};
  require(&reader,
          lua_getfield(L, STYLE, "names") == LUA_TTABLE && lua_getfield(L, STYLE, "origins") == LUA_TTABLE);
  push_value(&reader);
  for (int top = lua_gettop(L); reader.at < reader.end; lua_settop(L, top)) {
    uint64_t number = 0;
    Tag tag = take(&reader, &number);
    push_object(L, tag, number);
    (tag == TAG_IMAGE ? fill_image : fill_table)(&reader, top + 1);
  }
  return 1;
}
