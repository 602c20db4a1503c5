#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "os/platform.h"

enum { WIDE_PIPE_BYTES = 1 << 20 };

typedef struct {
  Bytes *paths;
  Error *error;
} Listing;

// The program itself and the kernel's own library have no path here.
static int list_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  const Listing *listing = context;
  const char *path = library->dlpi_name;
  return strchr(path, '/') && !bytes_append(listing->paths, path, strlen(path) + 1, listing->error);
}

bool system_libraries(Bytes *paths, Error *error) {
  return dl_iterate_phdr(list_library, &(Listing){paths, error}) == 0;
}

static bool below_variable(const char *name, const char *rest, Path *path) {
  const char *folder = getenv(name);
  return folder && *folder == '/' &&
         (size_t)snprintf(path->text, sizeof path->text, "%s%s", folder, rest) < sizeof path->text;
}

bool system_cache_folder(Path *path) {
  return below_variable("XDG_CACHE_HOME", "", path) || below_variable("HOME", "/.cache", path);
}

bool system_mailbox(Path *path, Error *error) {
  int file = memfd_create("atlasrun", 0);
  if (file < 0) return platform_check(-errno, error);
  (void)snprintf(path->text, sizeof path->text, "/proc/self/fd/%d", file);
  return true;
}

void platform_end_with_parent(int signal_number) {
  prctl(PR_SET_PDEATHSIG, signal_number);
}

void platform_widen_pipe(int pipe) {
  fcntl(pipe, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
}
