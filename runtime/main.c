// The host: opens Lua, registers the bindings, and hands over to scripts/atlasrun/cli.lua.
#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "binding.h"
#include "contents.h"
#include "core/threads.h"

#define DECLARE(name) void bind_##name(lua_State *L);
BINDINGS(DECLARE)

static void open_bindings(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
#define OPEN(name) \
  bind_##name(L);  \
  lua_setfield(L, -2, "atlasrun.native." #name);
  BINDINGS(OPEN)
  lua_pop(L, 1);
}

static int run(lua_State *L) {
  int argc = (int)lua_tointeger(L, 1);
  char **argv = lua_touserdata(L, 2);
  luaL_openlibs(L);
  open_bindings(L);
  if (luaL_loadstring(L, "return require('atlasrun.cli').main(...)") != LUA_OK) return lua_error(L);
  lua_createtable(L, argc, 0);
  for (int i = 1; i < argc; i++) {
    lua_pushstring(L, argv[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

// Frames come and go by the megabyte. Kept in one heap they are reused, where a mapping of their own
// would be faulted in afresh each time; and an arena for each thread would eat into `ulimit -v`.
static void tune_allocator(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_ARENA_MAX, 1);
#endif
}

static void do_nothing(int number) {
  (void)number;
}

// Caught, these become errors of the write that caused them, which can be explained and undone. Ignoring
// them would do the same, but the programs that a script starts would inherit that.
static void let_writes_fail(void) {
  struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
  sigaction(SIGPIPE, &action, NULL);
  sigaction(SIGXFSZ, &action, NULL);
}

int main(int argc, char **argv) {
  let_writes_fail();
  tune_allocator();
  threads_set_count(0);
  memory_set_limit(0);

  lua_State *L = luaL_newstate();
  if (!L) {
    (void)fputs("atlasrun: out of memory; free some, or raise `ulimit -v`\n", stderr);
    return ERROR_FAULT;
  }
  lua_pushcfunction(L, run);
  lua_pushinteger(L, argc);
  lua_pushlightuserdata(L, argv);
  int status = ERROR_FAULT;
  if (lua_pcall(L, 2, 1, 0) == LUA_OK)
    status = (int)lua_tointeger(L, -1);
  else
    (void)fprintf(stderr, "atlasrun: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "an unknown error");
  lua_close(L);
  return status;
}
