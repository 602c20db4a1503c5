// atlasrun.native.loop: what skipping, --depfile and --watch need from the system.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "arguments.h"

static int now(lua_State *L) {
  struct timespec time = {0};
  clock_gettime(CLOCK_REALTIME, &time);
  lua_pushinteger(L, (lua_Integer)time.tv_sec * 1000000000 + time.tv_nsec);
  return 1;
}

static int pause_for(lua_State *L) {
  int milliseconds = check_int(L, 1, 0, 60000);
  struct timespec time = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
  nanosleep(&time, NULL);
  return 0;
}

static int digest(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 1, &size);
  lua_pushinteger(L, (lua_Integer)crc32_z(0, (const Bytef *)bytes, size));
  return 1;
}

static int digest_file(lua_State *L) {
  int file = open(check_path(L, 1), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return 0;
  Bytef block[1 << 16];
  uLong sum = 0;
  ssize_t got = 0;
  while ((got = read(file, block, sizeof block)) > 0) sum = crc32_z(sum, block, (size_t)got);
  close(file);
  if (got < 0) return 0;
  lua_pushinteger(L, (lua_Integer)sum);
  return 1;
}

static int touch(lua_State *L) {
  lua_pushboolean(L, utimensat(AT_FDCWD, check_path(L, 1), NULL, 0) == 0);
  return 1;
}

static int make_symlink(lua_State *L) {
  lua_pushboolean(L, symlink(check_path(L, 1), check_path(L, 2)) == 0);
  return 1;
}

// The original runs in this very call, with copies of its upvalues, so its errors still name the script's
// line. A wrapper in Lua would put its own line there.
enum { ORIGINAL = 3, OBSERVER };

static int call_observed(lua_State *L) {
  int count = lua_gettop(L);
  luaL_checkstack(L, count + 1, NULL);
  lua_pushvalue(L, lua_upvalueindex(OBSERVER));
  for (int i = 1; i <= count; i++) lua_pushvalue(L, i);
  lua_call(L, count, 0);
  return lua_tocfunction(L, lua_upvalueindex(ORIGINAL))(L);
}

static int observed(lua_State *L) {
  luaL_argcheck(L, lua_iscfunction(L, 1) && !lua_getupvalue(L, 1, ORIGINAL), 1, "not one of Lua's functions");
  luaL_checktype(L, 2, LUA_TFUNCTION);
  for (int i = 1; i < ORIGINAL; i++)
    if (!lua_getupvalue(L, 1, i)) lua_pushnil(L);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, call_observed, OBSERVER);
  return 1;
}

static int make_mailbox(lua_State *L) {
  int file = memfd_create("atlasrun", 0);
  if (file < 0) return luaL_error(L, "cannot make a file in memory: %s", strerror(errno));
  lua_pushfstring(L, "/proc/self/fd/%d", file);
  return 1;
}

static void fill_with_stops(sigset_t *signals) {
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  sigemptyset(signals);
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
    struct sigaction action;
    sigaction(stops[i], NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(signals, stops[i]);
  }
}

// The child is ended with SIGTERM, which it holds off while it renames its files, and is waited for before
// a signal that stops this process takes effect.
static int wait_for(pid_t child, const sigset_t *signals) {
  int status = 0, stop = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    int number = sigwaitinfo(signals, NULL);
    if (number < 0 || number == SIGCHLD) continue;
    kill(child, stop ? SIGKILL : SIGTERM);
    stop = number;
  }
  if (stop) (void)raise(stop);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static int run_child(lua_State *L) {
  const char *const *arguments = push_arguments(L, 1);
  sigset_t signals, before;
  fill_with_stops(&signals);
  sigaddset(&signals, SIGCHLD);
  (void)signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &signals, &before);
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (getppid() == parent) execv(arguments[0], (char *const *)arguments);
    _exit(127);
  }
  int status = child < 0 ? 127 : wait_for(child, &signals);
  sigprocmask(SIG_SETMASK, &before, NULL);
  lua_pushinteger(L, status);
  return 1;
}

void bind_loop(lua_State *L) {
  static const luaL_Reg functions[] = {{"now", now},
                                       {"pause", pause_for},
                                       {"digest", digest},
                                       {"digest_file", digest_file},
                                       {"touch", touch},
                                       {"symlink", make_symlink},
                                       {"observed", observed},
                                       {"mailbox", make_mailbox},
                                       {"run_child", run_child},
                                       {0}};
  luaL_newlib(L, functions);
}
