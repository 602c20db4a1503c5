// atlasrun.native.snapshot, and the taking of one; scripts/types/snapshot.lua has the arguments.
#include "snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { ROOT = 1, STYLE, NUMBERS, NAMES, OPAQUE, DESCRIBE, ORIGINS, FIXED, QUEUE, MET, IMAGES };

typedef struct {
  int type; // LUA_TNUMBER, LUA_TSTRING, LUA_TBOOLEAN, or LUA_TTABLE for a named value
  bool whole;
  lua_Integer integer;
  lua_Number number;
  const char *text;
  size_t length;
} Key;

typedef struct {
  lua_State *L;
  Bytes *out, *keys;
  lua_Integer count, queued;
} Walk;

static void append(lua_State *L, Bytes *out, const void *data, size_t size) {
  Error error;
  if (!bytes_append(out, data, size, &error)) raise_error(L, &error);
}

static void put(Walk *walk, Tag tag, uint64_t number) {
  uint8_t bytes[11] = {(uint8_t)tag};
  size_t size = 1;
  for (; number >= 128; number >>= 7) bytes[size++] = (uint8_t)(number | 128);
  bytes[size++] = (uint8_t)number;
  append(walk->L, walk->out, bytes, size);
}

static void put_text(Walk *walk, Tag tag) {
  size_t length = 0;
  const char *text = lua_tolstring(walk->L, -1, &length);
  put(walk, tag, length);
  append(walk->L, walk->out, text, length);
}

// Pushes the table's entry for the value at that index, and returns its type.
static int look_up(lua_State *L, int table, int index) {
  lua_pushvalue(L, index);
  return lua_rawget(L, table);
}

// Gives the object on top a number if it has none, and a place in the queue if its content is to be written.
static uint64_t enter(Walk *walk) {
  lua_State *L = walk->L;
  lua_Integer number = look_up(L, NUMBERS, -1) == LUA_TNIL ? ++walk->count : lua_tointeger(L, -1);
  lua_pop(L, 1);
  bool met = look_up(L, MET, -1) != LUA_TNIL || number <= lua_tointeger(L, FIXED);
  lua_pop(L, 1);
  if (met) return (uint64_t)number;
  for (int i = 0; i < 2; i++) {
    lua_pushvalue(L, -1);
    lua_pushinteger(L, number);
    lua_rawset(L, i ? MET : NUMBERS);
  }
  lua_pushvalue(L, -1);
  lua_rawseti(L, QUEUE, ++walk->queued);
  return (uint64_t)number;
}

// Writes the value on top, and pops it.
static void put_value(Walk *walk) {
  lua_State *L = walk->L;
  int type = lua_type(L, -1);
  if (type == LUA_TNIL || type == LUA_TBOOLEAN) {
    put(walk, type == LUA_TNIL ? TAG_NIL : lua_toboolean(L, -1) ? TAG_TRUE : TAG_FALSE, 0);
  } else if (lua_isinteger(L, -1)) {
    uint64_t bits = (uint64_t)lua_tointeger(L, -1);
    put(walk, TAG_INTEGER, bits << 1 ^ (bits >> 63 ? UINT64_MAX : 0));
  } else if (type == LUA_TNUMBER) {
    double number = lua_tonumber(L, -1);
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    put(walk, TAG_FLOAT, bits);
  } else if (type == LUA_TSTRING) {
    put_text(walk, TAG_STRING);
  } else if (look_up(L, NAMES, -1) == LUA_TSTRING) {
    put_text(walk, TAG_NAME);
    lua_pop(L, 1);
  } else {
    lua_pop(L, 1);
    put(walk, test_image(L, -1) ? TAG_IMAGE : TAG_OBJECT, enter(walk));
  }
  lua_pop(L, 1);
}

static int compare_keys(const void *first, const void *second) {
  const Key *a = first, *b = second;
  if (a->type != b->type || a->whole != b->whole) return 2 * (a->type - b->type) + a->whole - b->whole;
  if (!a->text)
    return a->whole ? (a->integer > b->integer) - (a->integer < b->integer)
                    : (a->number > b->number) - (a->number < b->number);
  int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

// The table, or the table of names, keeps its text alive.
static Key key_on_top(lua_State *L) {
  Key key = {.type = lua_type(L, -1), .whole = lua_isinteger(L, -1) || lua_isboolean(L, -1)};
  if (key.whole) {
    key.integer = key.type == LUA_TBOOLEAN ? lua_toboolean(L, -1) : lua_tointeger(L, -1);
  } else if (key.type == LUA_TNUMBER) {
    key.number = lua_tonumber(L, -1);
  } else if (key.type == LUA_TSTRING) {
    key.text = lua_tolstring(L, -1, &key.length);
  } else {
    if (look_up(L, NAMES, -1) != LUA_TSTRING)
      luaL_error(L, "a table that has a %s for a key", luaL_typename(L, -2));
    key.type = LUA_TTABLE;
    key.text = lua_tolstring(L, -1, &key.length);
    lua_pop(L, 1);
  }
  return key;
}

static void push_key(lua_State *L, const Key *key) {
  if (key->text)
    lua_pushlstring(L, key->text, key->length);
  else if (key->type == LUA_TBOOLEAN)
    lua_pushboolean(L, (int)key->integer);
  else if (key->whole)
    lua_pushinteger(L, key->integer);
  else
    lua_pushnumber(L, key->number);
  if (key->type == LUA_TTABLE) lua_rawget(L, NAMES);
}

static void put_table(Walk *walk, int table) {
  lua_State *L = walk->L;
  if (!lua_getmetatable(L, table)) lua_pushnil(L);
  put_value(walk);
  lua_Integer length = 0;
  while (lua_rawgeti(L, table, length + 1) != LUA_TNIL) {
    put_value(walk);
    length++;
  }
  put_value(walk);
  walk->keys->size = 0;
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pop(L, 1);
    if (lua_isinteger(L, -1) && lua_tointeger(L, -1) >= 1 && lua_tointeger(L, -1) <= length) continue;
    Key key = key_on_top(L);
    append(L, walk->keys, &key, sizeof key);
  }
  size_t count = walk->keys->size / sizeof(Key);
  Key *keys = (Key *)(void *)walk->keys->data;
  if (count > 1) qsort(keys, count, sizeof(Key), compare_keys);
  for (size_t i = 0; i < count; i++) {
    push_key(L, &keys[i]);
    lua_pushvalue(L, -1);
    put_value(walk);
    lua_rawget(L, table);
    put_value(walk);
  }
  put(walk, TAG_NIL, 0);
}

static bool is_opaque(lua_State *L, int object) {
  int top = lua_gettop(L);
  bool opaque = !lua_istable(L, object) || look_up(L, OPAQUE, object) != LUA_TNIL ||
                (lua_getmetatable(L, object) && lua_rawget(L, OPAQUE) != LUA_TNIL);
  lua_settop(L, top);
  return opaque;
}

static void put_content(Walk *walk, int object) {
  lua_State *L = walk->L;
  look_up(L, NUMBERS, object);
  uint64_t number = (uint64_t)lua_tointeger(L, -1);
  const Image *image = test_image(L, object);
  if (image) {
    Digest digest = image_digest(image);
    put(walk, TAG_IMAGE, number);
    lua_pushlstring(L, (const char *)&digest, sizeof digest);
    put_text(walk, TAG_STRING);
    lua_pushvalue(L, object);
    lua_rawset(L, IMAGES);
    look_up(L, ORIGINS, object);
    put_value(walk);
  } else if (is_opaque(L, object)) {
    if (lua_isnil(L, DESCRIBE)) luaL_error(L, "a %s that was not there before", luaL_typename(L, object));
    put(walk, TAG_DESCRIBED, number);
    lua_pushvalue(L, DESCRIBE);
    lua_pushvalue(L, object);
    lua_call(L, 1, 1);
    put_value(walk);
  } else {
    put(walk, TAG_OBJECT, number);
    put_table(walk, object);
  }
}

static void push_table_field(lua_State *L, int table, const char *name) {
  if (lua_getfield(L, table, name) != LUA_TTABLE) luaL_error(L, "a snapshot needs the table '%s'", name);
}

int snapshot_take(lua_State *L) {
  luaL_checktype(L, STYLE, LUA_TTABLE);
  luaL_checktype(L, NUMBERS, LUA_TTABLE);
  lua_settop(L, NUMBERS);
  push_table_field(L, STYLE, "names");
  push_table_field(L, STYLE, "opaque");
  lua_getfield(L, STYLE, "describe");
  push_table_field(L, STYLE, "origins");
  lua_getfield(L, NUMBERS, "fixed");
  for (int i = QUEUE; i <= IMAGES; i++) lua_newtable(L);
  lua_getfield(L, NUMBERS, "count");
  Walk walk = {L, .count = lua_tointeger(L, -1)};
  walk.out = push_bytes(L);
  walk.keys = push_bytes(L);
  lua_pushvalue(L, ROOT);
  put_value(&walk);
  for (int top = lua_gettop(L), next = 1; next <= walk.queued; next++) {
    lua_rawgeti(L, QUEUE, next);
    put_content(&walk, top + 1);
    lua_settop(L, top);
  }
  lua_pushinteger(L, walk.count);
  lua_setfield(L, NUMBERS, "count");
  push_string_from(L, walk.out);
  lua_pushvalue(L, IMAGES);
  lua_pushvalue(L, QUEUE);
  return 3;
}

void bind_snapshot(lua_State *L) {
  static const luaL_Reg functions[] = {{"take", snapshot_take}, {"restore", snapshot_restore}, {0}};
  luaL_newlib(L, functions);
}
