// The file system. A call that fails returns nil and the cause, and leaves naming the file to its caller.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding.h"
#include "os/files.h"

static int push_failure(lua_State *L, const Error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static int push_outcome(lua_State *L, bool done) {
  if (done) {
    lua_pushboolean(L, true);
    return 1;
  }
  Error error;
  file_error(&error);
  return push_failure(L, &error);
}

static int push_path(lua_State *L, const char *path) {
  if (!path) return push_outcome(L, false);
  lua_pushstring(L, path);
  return 1;
}

// Unsigned, so that a date beyond the year 2262 wraps round and is still a usable stamp.
static lua_Integer nanoseconds(struct timespec time) {
  return (lua_Integer)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

static const char *type_name(mode_t mode) {
  if (S_ISREG(mode)) return "file";
  if (S_ISDIR(mode)) return "folder";
  return S_ISLNK(mode) ? "link" : "other";
}

static int status_of(lua_State *L, int flags) {
  struct stat status;
  if (fstatat(AT_FDCWD, check_path(L, 1), &status, flags) != 0) return push_outcome(L, false);
  lua_createtable(L, 0, 5);
  set_string(L, "type", type_name(status.st_mode));
  set_integer(L, "size", status.st_size);
  set_integer(L, "modified", nanoseconds(status.st_mtim));
  set_integer(L, "changed", nanoseconds(status.st_ctim));
  lua_pushfstring(L, "%I:%I", (lua_Integer)status.st_dev, (lua_Integer)status.st_ino);
  lua_setfield(L, -2, "id");
  return 1;
}

static int fs_stat(lua_State *L) {
  return status_of(L, 0);
}

static int fs_lstat(lua_State *L) {
  return status_of(L, AT_SYMLINK_NOFOLLOW);
}

static int release_folder(lua_State *L) {
  DIR **folder = luaL_checkudata(L, 1, "atlasrun.folder");
  if (*folder) closedir(*folder);
  *folder = NULL;
  return 0;
}

static DIR *push_folder(lua_State *L, const char *path) {
  static const HandleType type = {"atlasrun.folder", release_folder};
  DIR **folder = push_handle(L, &type, sizeof(DIR *));
  return *folder = opendir(path);
}

static int fs_list(lua_State *L) {
  DIR *folder = push_folder(L, check_path(L, 1));
  if (!folder) return push_outcome(L, false);
  lua_toclose(L, -1);
  lua_newtable(L);
  for (lua_Integer count = 0;;) {
    errno = 0;
    const struct dirent *entry = readdir(folder);
    if (!entry) return errno ? push_outcome(L, false) : 1;
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
}

// The kernel drops the lock when the process dies, so none is ever stale. A file system that has no
// locks is written to without one.
static int fs_lock(lua_State *L) {
  DIR *folder = push_folder(L, check_path(L, 1));
  if (!folder) return push_outcome(L, false);
  while (flock(dirfd(folder), LOCK_EX) != 0 && errno == EINTR) continue;
  return 1;
}

static int fs_read(lua_State *L) {
  const char *path = check_path(L, 1);
  size_t most = (size_t)luaL_optinteger(L, 2, LUA_MAXINTEGER);
  Bytes *bytes = push_bytes(L);
  Error error;
  if (!file_read(path, most, bytes, &error)) return push_failure(L, &error);
  push_string_from(L, bytes);
  return 1;
}

static int fs_create(lua_State *L) {
  size_t size = 0;
  const char *data = luaL_checklstring(L, 2, &size);
  Error error;
  return file_create(check_path(L, 1), data, size, &error) ? push_outcome(L, true) : push_failure(L, &error);
}

static int fs_rename(lua_State *L) {
  return push_outcome(L, rename(check_path(L, 1), check_path(L, 2)) == 0);
}

static int fs_link(lua_State *L) {
  return push_outcome(L, linkat(AT_FDCWD, check_path(L, 1), AT_FDCWD, check_path(L, 2), 0) == 0);
}

static int fs_remove(lua_State *L) {
  return push_outcome(L, unlink(check_path(L, 1)) == 0);
}

static int fs_make_folder(lua_State *L) {
  return push_outcome(L, mkdir(check_path(L, 1), 0777) == 0);
}

static int fs_remove_folder(lua_State *L) {
  return push_outcome(L, rmdir(check_path(L, 1)) == 0);
}

static int fs_temporary_folder(lua_State *L) {
  const char *parent = getenv("TMPDIR");
  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%s/atlasrun-XXXXXX", parent && *parent ? parent : "/tmp");
  return push_path(L, mkdtemp(path));
}

static int fs_real_path(lua_State *L) {
  char path[PATH_MAX];
  return push_path(L, realpath(check_path(L, 1), path));
}

static int fs_enter(lua_State *L) {
  return push_outcome(L, chdir(check_path(L, 1)) == 0);
}

void bind_fs(lua_State *L) {
  static const luaL_Reg functions[] = {{"stat", fs_stat},
                                       {"lstat", fs_lstat},
                                       {"list", fs_list},
                                       {"lock", fs_lock},
                                       {"read", fs_read},
                                       {"create", fs_create},
                                       {"rename", fs_rename},
                                       {"link", fs_link},
                                       {"remove", fs_remove},
                                       {"make_folder", fs_make_folder},
                                       {"remove_folder", fs_remove_folder},
                                       {"temporary_folder", fs_temporary_folder},
                                       {"real_path", fs_real_path},
                                       {"enter", fs_enter},
                                       {0}};
  luaL_newlib(L, functions);
}
