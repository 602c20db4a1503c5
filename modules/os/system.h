// This process and its surroundings.
#ifndef OS_SYSTEM_H
#define OS_SYSTEM_H

#include "os/files.h"

int system_process_id(void);

// How many cores this process may use.
int system_cores(void);

// Whether an environment variable has this value.
bool system_variable_is(const char *name, const char *value);

// The columns of the standard output (1) or error (2); 0 if it is no terminal.
int system_terminal_width(int stream);

// This program's file.
bool system_program(Path *path, Error *error);

// Appends the path of each shared library that is loaded, with its NUL.
bool system_libraries(Bytes *paths, Error *error);

// Where the user's programs keep their caches, if there is such a place. It may not exist yet.
bool system_cache_folder(Path *path);

// Makes a file that goes when this process ends, and that it and its children can open by that path.
bool system_mailbox(Path *path, Error *error);

#endif
