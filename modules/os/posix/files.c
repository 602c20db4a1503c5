#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/platform.h"

const int PLATFORM_READ_FLAGS = O_RDONLY | O_NONBLOCK;

static const char *remedy(int cause) {
  switch (cause) {
  case ENOSPC:
  case EDQUOT:
    return "; free some space";
  case EFBIG:
    return "; raise `ulimit -f`";
  case EACCES:
  case EPERM:
  case EROFS:
    return "; check the permissions, or choose another place";
  case ENOENT:
  case ENOTDIR:
    return "; check the path";
  case ENAMETOOLONG:
    return "; use a shorter name";
  default:
    return "";
  }
}

// On these systems, libuv's codes are errno's, negated.
bool platform_check(long long result, Error *error) {
  return result >= 0 || fail(error, "%s%s", strerror((int)-result), remedy((int)-result));
}

// libuv can only set a given time. The kernel's own stays in step with the dates that it gives other files.
bool file_touch(const char *path, Error *error) {
  return utimensat(AT_FDCWD, path, NULL, 0) == 0 || platform_check(-errno, error);
}

// A folder that may be passed through but not read cannot be flushed, nor can any on some file systems.
bool file_flush(const char *path, Error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno == EACCES || platform_check(-errno, error);
  bool done = fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP || platform_check(-errno, error);
  close(file);
  return done;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool file_is_virtual(const char *path) {
  return starts_with(path, "/proc/") || starts_with(path, "/sys/") ||
         (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

bool folder_lock(const char *path, FolderLock *lock, Error *error) {
  int file = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return platform_check(-errno, error);
  while (flock(file, LOCK_EX) != 0 && errno == EINTR) continue;
  *lock = (FolderLock){true, file};
  return true;
}

void folder_unlock(FolderLock *lock) {
  if (lock->held) close(lock->file);
  lock->held = false;
}
