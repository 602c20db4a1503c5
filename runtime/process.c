// atlasrun.native.process: runs another program, with no shell.
#include <string.h>

#include "arguments.h"
#include "os/process.h"

#define RESULT_TYPE "atlasrun.process result"

static int release_result(lua_State *L) {
  ProcessResult *result = luaL_checkudata(L, 1, RESULT_TYPE);
  bytes_free(&result->output);
  bytes_free(&result->log);
  return 0;
}

const char *const *push_arguments(lua_State *L, int list) {
  luaL_checktype(L, list, LUA_TTABLE);
  size_t count = lua_rawlen(L, list);
  luaL_argcheck(L, count >= 1 && count <= 100000, list, "expected a program and its arguments");
  const char **arguments = lua_newuserdatauv(L, (count + 1) * sizeof *arguments, 1);
  lua_createtable(L, (int)count, 0); // holds the strings for as long as the vector lives
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    size_t length = 0;
    arguments[i] = lua_tolstring(L, -1, &length);
    luaL_argcheck(L, arguments[i] && strlen(arguments[i]) == length, list,
                  "each argument must be a string with no NUL byte");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  arguments[count] = NULL;
  lua_setiuservalue(L, -2, 1);
  return arguments;
}

static int run(lua_State *L) {
  static const HandleType type = {RESULT_TYPE, release_result};
  const char *const *arguments = push_arguments(L, 1);
  int kind = lua_getfield(L, 1, "input");
  luaL_argcheck(L, kind == LUA_TNIL || kind == LUA_TSTRING, 1, "`input` must be a string");
  size_t size = 0;
  const char *input = lua_tolstring(L, -1, &size);
  ProcessResult *result = push_handle(L, &type, sizeof *result);
  Error error;
  if (!process_run(arguments, input, size, result, &error)) {
    if (!result->missing) return raise_error(L, &error);
    lua_pushnil(L);
    lua_pushliteral(L, "");
    lua_pushstring(L, error.message);
    return 3;
  }
  lua_pushinteger(L, result->status);
  push_string_from(L, &result->output);
  push_string_from(L, &result->log);
  return 3;
}

void bind_process(lua_State *L) {
  static const luaL_Reg functions[] = {{"run", run}, {0}};
  luaL_newlib(L, functions);
}
