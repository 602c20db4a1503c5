// The process and its limits, as Lua sees them.
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "binding.h"
#include "codec/codec.h"
#include "core/cpu.h"
#include "core/limits.h"
#include "core/threads.h"

static int read_clock(lua_State *L) {
  lua_pushnumber(L, cpu_clock());
  return 1;
}

static int usage(lua_State *L) {
  struct rusage self = {0};
  getrusage(RUSAGE_SELF, &self);
  lua_newtable(L);
  set_number(L, "processor_seconds",
             (double)(self.ru_utime.tv_sec + self.ru_stime.tv_sec) +
                 (double)(self.ru_utime.tv_usec + self.ru_stime.tv_usec) * 1e-6);
  set_number(L, "codec_seconds", codec_seconds());
  set_integer(L, "peak_bytes", (lua_Integer)self.ru_maxrss * 1024);
  set_integer(L, "pixel_bytes", (lua_Integer)memory_used());
  set_integer(L, "threads", threads_count());
  set_boolean(L, "vector", cpu_vector());
  return 1;
}

static int terminal_width(lua_State *L) {
  int file = check_int(L, 1, STDOUT_FILENO, STDERR_FILENO);
  if (!isatty(file)) return 0;
  struct winsize size = {0};
  lua_pushinteger(L, ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80);
  return 1;
}

static int set_threads(lua_State *L) {
  threads_set_count(check_int(L, 1, 0, LIMIT_THREADS));
  return 0;
}

static size_t check_bytes(lua_State *L, int index) {
  lua_Integer bytes = luaL_checkinteger(L, index);
  luaL_argcheck(L, bytes >= 0, index, "a number of bytes cannot be negative");
  return (size_t)bytes;
}

static int set_memory_limit(lua_State *L) {
  memory_set_limit(check_bytes(L, 1));
  return 0;
}

static int need_memory(lua_State *L) {
  size_t bytes = check_bytes(L, 1);
  Error error;
  if (memory_fits(bytes, &error)) return 0;
  lua_gc(L, LUA_GCCOLLECT);
  return memory_fits(bytes, &error) ? 0 : raise_error(L, &error);
}

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
enum { STOPPING_SIGNALS = sizeof stopping_signals / sizeof *stopping_signals };

static int hold_signals(lua_State *L) {
  sigset_t signals;
  sigemptyset(&signals);
  for (int i = 0; i < STOPPING_SIGNALS; i++) sigaddset(&signals, stopping_signals[i]);
  pthread_sigmask(lua_toboolean(L, 1) ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
  return 0;
}

// A held signal is pending even when it is ignored, as SIGHUP is under nohup.
static int signal_waits(lua_State *L) {
  sigset_t pending;
  sigpending(&pending);
  bool waits = false;
  for (int i = 0; i < STOPPING_SIGNALS; i++) {
    struct sigaction action;
    sigaction(stopping_signals[i], NULL, &action);
    waits |= sigismember(&pending, stopping_signals[i]) == 1 && action.sa_handler != SIG_IGN;
  }
  lua_pushboolean(L, waits);
  return 1;
}

void bind_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"clock", read_clock},
                                       {"usage", usage},
                                       {"terminal_width", terminal_width},
                                       {"set_threads", set_threads},
                                       {"set_memory_limit", set_memory_limit},
                                       {"need_memory", need_memory},
                                       {"hold_signals", hold_signals},
                                       {"signal_waits", signal_waits},
                                       {0}};
  luaL_newlib(L, functions);
  set_integer(L, "pid", getpid());
  push_faults(L);
  lua_setfield(L, -2, "faults");
  lua_newtable(L);
  set_integer(L, "side", LIMIT_SIDE);
  set_integer(L, "pixels", LIMIT_PIXELS);
  set_integer(L, "frames", LIMIT_FRAMES);
  set_integer(L, "pieces", LIMIT_PIECES);
  set_integer(L, "border", LIMIT_BORDER);
  set_integer(L, "threads", LIMIT_THREADS);
  lua_setfield(L, -2, "limits");
}
