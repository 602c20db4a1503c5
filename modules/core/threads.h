// Work spread over the cores.
#ifndef CORE_THREADS_H
#define CORE_THREADS_H

#include "core/error.h"

typedef bool Task(void *context, int index, Error *error);

// Runs task(0) to task(count - 1), several at a time, and returns when all have ended. Of several
// failures the one with the lowest index is reported, so messages do not depend on timing.
// A call from inside a task runs on that task's thread.
bool threads_run(int count, Task *task, void *context, Error *error);

// The same on up to `most` threads whatever the cores, for tasks that only wait.
bool threads_run_on(int most, int count, Task *task, void *context, Error *error);

// 0 asks for one thread a core.
void threads_set_count(int count);
int threads_count(void);

#endif
