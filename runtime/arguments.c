#include "arguments.h"

#include <string.h>

enum { MOST_STRINGS = 1 << 24 };

const char *const *push_strings(lua_State *L, int list) {
  luaL_checktype(L, list, LUA_TTABLE);
  size_t count = lua_rawlen(L, list);
  luaL_argcheck(L, count <= MOST_STRINGS, list, "the list is too long");
  const char **strings = lua_newuserdatauv(L, (count + 1) * sizeof *strings, 1);
  lua_createtable(L, (int)count, 0); // holds the strings for as long as the vector lives
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    size_t length = 0;
    strings[i] = lua_tolstring(L, -1, &length);
    luaL_argcheck(L, strings[i] && strlen(strings[i]) == length, list,
                  "each entry must be a string with no NUL byte");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  strings[count] = NULL;
  lua_setiuservalue(L, -2, 1);
  return strings;
}

const char *const *push_arguments(lua_State *L, int list) {
  const char *const *arguments = push_strings(L, list);
  luaL_argcheck(L, arguments[0], list, "expected a program and its arguments");
  return arguments;
}
