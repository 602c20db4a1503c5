// atlasrun.native.entry: the cache's files. A call that fails returns nil and the cause.
#include "store/entry.h"

#include <string.h>

#include "binding.h"
#include "core/limits.h"

#define ENTRY_TYPE "atlasrun.entry"

static Entry *check_entry(lua_State *L) {
  Entry *entry = luaL_checkudata(L, 1, ENTRY_TYPE);
  luaL_argcheck(L, entry->file.open, 1, "the entry is closed");
  return entry;
}

static int release_entry(lua_State *L) {
  Entry *entry = luaL_checkudata(L, 1, ENTRY_TYPE);
  Error ignored;
  file_close(&entry->file, &ignored);
  return 0;
}

static int push_failure(lua_State *L, const Error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static int push_size(lua_State *L, bool done, const Entry *entry, const Error *error) {
  if (!done) return push_failure(L, error);
  lua_pushinteger(L, (lua_Integer)entry->file.size);
  return 1;
}

// A record is the number of its images, its text, and the images.
static int add(lua_State *L) {
  Entry *entry = check_entry(L);
  size_t size = 0, most = (size_t)luaL_checkinteger(L, 4);
  const char *text = luaL_checklstring(L, 2, &size);
  luaL_checktype(L, 3, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 3) <= LIMIT_PIECES, 3, "the list is too long");
  int count = (int)lua_rawlen(L, 3);
  const Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(Image *), 0);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, 3, i + 1);
    images[i] = check_image(L, -1);
    lua_pop(L, 1);
  }
  Error error;
  bool done = entry_add_text(entry, &count, sizeof count, most, &error) &&
              entry_add_text(entry, text, size, most, &error) &&
              entry_add_images(entry, images, count, most, &error);
  return push_size(L, done, entry, &error);
}

static int finish(lua_State *L) {
  Entry *entry = check_entry(L);
  size_t size = 0;
  const char *summary = luaL_checklstring(L, 2, &size);
  Error error;
  return push_size(L, entry_finish(entry, summary, size, &error), entry, &error);
}

static int check(lua_State *L) {
  const Entry *entry = check_entry(L);
  Error error;
  return push_size(L, entry_check(entry, &error), entry, &error);
}

static int next_record(lua_State *L) {
  Entry *entry = check_entry(L);
  if (entry->next >= entry->end) return 0;
  Bytes *text = push_bytes(L);
  Error error;
  int count = -1;
  if (!entry_next_text(entry, text, &error)) return push_failure(L, &error);
  if (text->size == sizeof count) memcpy(&count, text->data, sizeof count);
  luaL_argcheck(L, count >= 0 && count <= LIMIT_PIECES, 1, "not an entry of the cache");
  if (!entry_next_text(entry, text, &error)) return push_failure(L, &error);
  Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(Image *), 0);
  push_string_from(L, text);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    images[i] = push_image(L);
    lua_rawseti(L, -2, i + 1);
  }
  return entry_next_images(entry, images, count, &error) ? 2 : push_failure(L, &error);
}

static Entry *push_entry(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add},          {"finish", finish},       {"check", check},
                                     {"next", next_record}, {"close", release_entry}, {0}};
  static const HandleType type = {ENTRY_TYPE, release_entry, methods};
  return push_handle(L, &type, sizeof(Entry));
}

static int create(lua_State *L) {
  const char *path = check_path(L, 1), *key = luaL_checkstring(L, 2);
  Error error;
  return entry_create(push_entry(L), path, key, &error) ? 1 : push_failure(L, &error);
}

static int open_entry(lua_State *L) {
  const char *path = check_path(L, 1), *key = luaL_checkstring(L, 2);
  Bytes *summary = push_bytes(L);
  Entry *entry = push_entry(L);
  Error error, ignored;
  if (!entry_open(entry, path, key, summary, &error)) {
    file_close(&entry->file, &ignored);
    return push_failure(L, &error);
  }
  push_string_from(L, summary);
  return 2;
}

static int room(lua_State *L) {
  int64_t bytes = 0;
  Error error;
  if (!folder_room(check_path(L, 1), &bytes, &error)) return push_failure(L, &error);
  lua_pushinteger(L, bytes);
  return 1;
}

void bind_entry(lua_State *L) {
  static const luaL_Reg functions[] = {{"create", create}, {"open", open_entry}, {"room", room}, {0}};
  luaL_newlib(L, functions);
}
