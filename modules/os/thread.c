#include "os/thread.h"

#include "os/platform.h"
#include "os/signals.h"

// Small enough that many threads fit under `ulimit -v`.
enum { STACK_BYTES = 2 << 20 };

bool thread_start(Thread *thread, void (*work)(void *context), void *context, Error *error) {
  uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
  bool was_held = signals_hold(true); // a new thread inherits that
  int result = uv_thread_create_ex(thread, &options, work, context);
  signals_hold(was_held);
  return platform_check(result, error);
}

void thread_join(Thread *thread) {
  uv_thread_join(thread);
}

bool mutex_open(Mutex *mutex, Error *error) {
  return platform_check(uv_mutex_init(mutex), error);
}

void mutex_lock(Mutex *mutex) {
  uv_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex) {
  uv_mutex_unlock(mutex);
}

void mutex_close(Mutex *mutex) {
  uv_mutex_destroy(mutex);
}
