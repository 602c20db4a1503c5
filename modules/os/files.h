// Whole files in and out. Messages give the cause; the caller names the file.
#ifndef OS_FILES_H
#define OS_FILES_H

#include "core/memory.h"

// Appends a regular file's first `most` bytes, or all of them if it has fewer.
bool file_read(const char *path, size_t most, Bytes *out, Error *error);

// Makes a file that must not exist yet, never through a link. A file that could not be written whole is
// removed.
bool file_create(const char *path, const void *data, size_t size, Error *error);

// Sets the error from errno, with the remedy where the cause has one.
void file_error(Error *error);

#endif
