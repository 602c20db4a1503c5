#include "core/threads.h"

#include <stdatomic.h>

#include "core/limits.h"
#include "os/pages.h"
#include "os/system.h"
#include "os/thread.h"

// Under `ulimit -v`, the address space that earns one thread. Each has a stack and working memory of its own,
// and together they must not crowd out the pixels of a run that one thread could finish.
enum { SPACE_PER_THREAD = 128 << 20 };

typedef struct {
  Task *task;
  void *context;
  atomic_int next;
  atomic_int end; // the count, or the lowest index that failed
  Mutex lock;
  Error *error;
} Work;

static int thread_count = 1;
static _Thread_local bool working;

static int affordable(int count) {
  size_t most = pages_address_space() / SPACE_PER_THREAD;
  if (most > LIMIT_THREADS) most = LIMIT_THREADS;
  if ((size_t)count > most) count = (int)most;
  return count < 1 ? 1 : count;
}

static void work_through(Work *work) {
  Error error;
  for (int index; (index = atomic_fetch_add(&work->next, 1)) < atomic_load(&work->end);) {
    if (work->task(work->context, index, &error)) continue;
    mutex_lock(&work->lock);
    if (index < atomic_load(&work->end)) {
      atomic_store(&work->end, index);
      *work->error = error;
    }
    mutex_unlock(&work->lock);
  }
}

static void work_beside(void *work) {
  working = true;
  work_through(work);
}

bool threads_run_on(int most, int count, Task *task, void *context, Error *error) {
  Work work = {task, context, 0, count, .error = error};
  if (!mutex_open(&work.lock, error)) return false;
  int wanted = working ? 0 : affordable(count < most ? count : most) - 1, started = 0;
  Thread threads[LIMIT_THREADS];
  Error ignored; // threads that cannot be had only make the work slower
  while (started < wanted && thread_start(&threads[started], work_beside, &work, &ignored)) started++;

  bool was_working = working;
  working = was_working || started > 0;
  work_through(&work);
  working = was_working;
  for (int i = 0; i < started; i++) thread_join(&threads[i]);
  mutex_close(&work.lock);
  return atomic_load(&work.end) == count;
}

bool threads_run(int count, Task *task, void *context, Error *error) {
  return threads_run_on(thread_count, count, task, context, error);
}

void threads_set_count(int count) {
  thread_count = affordable(count < 1 ? system_cores() : count);
}

int threads_count(void) {
  return thread_count;
}
