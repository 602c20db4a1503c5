// Other programs, started from an argument vector with no shell. A child never outlives the host.
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <sys/types.h>

#include "core/memory.h"

// The child's descriptors: the usual three, and one more that it may write to.
enum { PROCESS_INPUT, PROCESS_OUTPUT, PROCESS_LOG, PROCESS_EXTRA, PROCESS_PIPES };

// A zeroed Process is not running, and may be stopped.
typedef struct {
  pid_t id;
  int pipes[PROCESS_PIPES]; // the host's ends, which never block; -1 once closed
  bool missing;             // why it did not start: there is no such program
} Process;

// Looks for arguments[0] on PATH. The child is killed when the calling thread ends, however it ends.
bool process_start(Process *process, const char *const *arguments, Error *error);

void process_close_pipe(Process *process, int which);

// Appends what a pipe holds just now, and closes it at its end.
bool process_drain(Process *process, int which, Bytes *out, Error *error);

// Closes the pipes and waits. Gives the exit status, or minus the signal that ended the child.
int process_wait(Process *process);

// Kills the child if it still runs, and waits.
void process_stop(Process *process);

typedef struct {
  int status; // as process_wait gives it
  bool missing;
  Bytes output, log; // the caller's to free, also after a failure
} ProcessResult;

// Runs a program to its end with `input` on its standard input. SIGPIPE must be ignored.
bool process_run(const char *const *arguments, const void *input, size_t size, ProcessResult *result,
                 Error *error);

#endif
