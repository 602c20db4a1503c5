// Threads and locks. To spread work over the cores, see core/threads.h.
#ifndef OS_THREAD_H
#define OS_THREAD_H

#include <uv.h>

#include "core/error.h"

typedef uv_thread_t Thread;
typedef uv_mutex_t Mutex;

// The thread takes none of the signals that stop a process, so those that the host holds back stay held.
bool thread_start(Thread *thread, void (*work)(void *context), void *context, Error *error);
void thread_join(Thread *thread);

// An open mutex must stay where it is.
bool mutex_open(Mutex *mutex, Error *error);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void mutex_close(Mutex *mutex);

#endif
