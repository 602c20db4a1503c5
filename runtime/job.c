// The checks that precede a native stage, for Lua code that is about to rely on a job's tables.
#include "core/job_check.h"
#include "job_tables.h"

static int check(lua_State *L) {
  Job *job = push_job(L);
  read_job(L, 1, job);
  Error error;
  return job_check(job, false, &error) ? 0 : raise_error(L, &error);
}

void bind_job(lua_State *L) {
  static const luaL_Reg functions[] = {{"check", check}, {0}};
  luaL_newlib(L, functions);
}
