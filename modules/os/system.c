#include "os/system.h"

#include <string.h>
#include <uv.h>

#include "os/pages.h"
#include "os/platform.h"

int system_process_id(void) {
  return uv_os_getpid();
}

int system_cores(void) {
  return (int)uv_available_parallelism();
}

bool system_variable_is(const char *name, const char *value) {
  char found[256];
  size_t size = sizeof found;
  return uv_os_getenv(name, found, &size) == 0 && strcmp(found, value) == 0;
}

bool system_program(Path *path, Error *error) {
  size_t size = sizeof path->text;
  return platform_check(uv_exepath(path->text, &size), error);
}

size_t pages_physical(void) {
  return uv_get_total_memory();
}

size_t pages_peak(void) {
  uv_rusage_t self = {0};
  uv_getrusage(&self);
  return self.ru_maxrss * 1024;
}
