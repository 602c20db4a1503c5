#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void file_error(Error *error) {
  int cause = errno;
  error_set(error, ERROR_FAULT, "%s%s", strerror(cause), remedy(cause));
}

static bool failed(Error *error) {
  file_error(error);
  return false;
}

static bool read_open(int file, size_t most, Bytes *out, Error *error) {
  struct stat status;
  if (fstat(file, &status) != 0) return failed(error);
  if (!S_ISREG(status.st_mode)) return fail(error, "not a regular file; check the path");
  size_t left = (size_t)status.st_size < most ? (size_t)status.st_size : most;
  if (!memory_fits(left, error) || !memory_grow(&out->data, &out->capacity, out->size + left + 1, 1, error))
    return false;
  while (left > 0) {
    ssize_t got = read(file, out->data + out->size, left);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return failed(error);
    if (got == 0) break;
    out->size += (size_t)got;
    left -= (size_t)got;
  }
  return true;
}

bool file_read(const char *path, size_t most, Bytes *out, Error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a named pipe must not hang the run
  if (file < 0) return failed(error);
  bool done = read_open(file, most, out, error);
  close(file);
  return done;
}

static bool write_open(int file, const uint8_t *data, size_t size, Error *error) {
  while (size > 0) {
    ssize_t put = write(file, data, size);
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) return failed(error);
    data += put;
    size -= (size_t)put;
  }
  return true;
}

bool file_create(const char *path, const void *data, size_t size, Error *error) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return failed(error);
  bool done = write_open(file, data, size, error);
  if (close(file) != 0 && done) done = failed(error);
  if (!done) unlink(path);
  return done;
}
