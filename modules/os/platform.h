// What the files of os/ need from each other. Those at this level are portable, on libuv; each folder below
// adds what libuv lacks on some systems, and the Makefile's PLATFORM names the folders that are built.
#ifndef OS_PLATFORM_H
#define OS_PLATFORM_H

#include "os/files.h"

// Whether a result, in libuv's form, is no failure. If it is one, sets its cause and any remedy.
bool platform_check(long long result, Error *error);

// The flags for opening a file to read, such that a named pipe does not hang the run.
extern const int PLATFORM_READ_FLAGS;

// For POSIX systems, between fork and exec: has the signal sent to this process when its parent ends.
void platform_end_with_parent(int signal_number);

// Lets a pipe hold about a picture, where the system allows. A small pipe only costs time.
void platform_widen_pipe(int pipe);

#endif
