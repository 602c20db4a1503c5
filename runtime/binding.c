#include "binding.h"

#include <string.h>

static void push_errors(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, "atlasrun.errors");
}

void bind_errors(lua_State *L) {
  push_errors(L);
}

int raise_error(lua_State *L, const Error *error) {
  push_errors(L);
  lua_getfield(L, -1, "raise");
  lua_pushstring(L, error->message);
  lua_pushinteger(L, error->kind);
  lua_call(L, 2, 0);
  return lua_error(L);
}

void *push_handle(lua_State *L, const HandleType *type, size_t size) {
  void *handle = memset(lua_newuserdatauv(L, size, 0), 0, size);
  if (luaL_newmetatable(L, type->name)) {
    lua_pushcfunction(L, type->release);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__gc");
    lua_setfield(L, -2, "__close");
    set_string(L, "__metatable", type->name);
    lua_newtable(L);
    if (type->methods) luaL_setfuncs(L, type->methods, 0);
    lua_setfield(L, -2, "__index");
  }
  lua_setmetatable(L, -2);
  return handle;
}

static int release_bytes(lua_State *L) {
  bytes_free(luaL_checkudata(L, 1, "atlasrun.bytes"));
  return 0;
}

Bytes *push_bytes(lua_State *L) {
  static const HandleType type = {"atlasrun.bytes", release_bytes};
  return push_handle(L, &type, sizeof(Bytes));
}

void push_string_from(lua_State *L, Bytes *bytes) {
  lua_pushlstring(L, (const char *)bytes->data, bytes->size);
  bytes_free(bytes);
}

const char *check_path(lua_State *L, int index) {
  size_t length = 0;
  const char *path = luaL_checklstring(L, index, &length);
  luaL_argcheck(L, strlen(path) == length, index, "a path cannot hold a NUL byte");
  return path;
}

int check_int(lua_State *L, int index, int low, int high) {
  lua_Integer value = luaL_checkinteger(L, index);
  if (value < low || value > high)
    luaL_argerror(L, index,
                  lua_pushfstring(L, "%I is out of range: it must be from %d to %d", value, low, high));
  return (int)value;
}

void set_integer(lua_State *L, const char *name, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

void set_number(lua_State *L, const char *name, lua_Number value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, name);
}

void set_boolean(lua_State *L, const char *name, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, name);
}

void set_string(lua_State *L, const char *name, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, name);
}
