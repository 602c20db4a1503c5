#include "os/system.h"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/pages.h"

enum { USUAL_COLUMNS = 80 };

// libuv would need an event loop for this, and would reopen the terminal.
int system_terminal_width(int stream) {
  if (!isatty(stream)) return 0;
  struct winsize size = {0};
  return ioctl(stream, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

size_t pages_address_space(void) {
  struct rlimit space;
  return getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY ? space.rlim_cur : SIZE_MAX;
}

size_t pages_size(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}
