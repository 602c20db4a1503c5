#include "core/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "core/limits.h"

// Small enough that many threads fit under `ulimit -v`.
enum { STACK_BYTES = 2 << 20 };

// Under `ulimit -v`, the address space that earns one thread. Each has a stack and working memory of its own,
// and together they must not crowd out the pixels of a run that one thread could finish.
enum { SPACE_PER_THREAD = 128 << 20 };

typedef struct {
  Task *task;
  void *context;
  atomic_int next;
  atomic_int end; // the count, or the lowest index that failed
  pthread_mutex_t lock;
  Error *error;
} Work;

static int thread_count = 1;
static _Thread_local bool working;

static void *work_through(void *argument) {
  Work *work = argument;
  Error error;
  for (int index; (index = atomic_fetch_add(&work->next, 1)) < atomic_load(&work->end);) {
    if (work->task(work->context, index, &error)) continue;
    pthread_mutex_lock(&work->lock);
    if (index < atomic_load(&work->end)) {
      atomic_store(&work->end, index);
      *work->error = error;
    }
    pthread_mutex_unlock(&work->lock);
  }
  return NULL;
}

static void *work_beside(void *work) {
  working = true;
  return work_through(work);
}

bool threads_run(int count, Task *task, void *context, Error *error) {
  Work work = {task, context, 0, count, PTHREAD_MUTEX_INITIALIZER, error};
  int wanted = working ? 0 : (count < thread_count ? count : thread_count) - 1;
  pthread_t threads[LIMIT_THREADS];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // Threads that cannot be had only make the work slower.
  int started = 0;
  while (started < wanted && pthread_create(&threads[started], &attributes, work_beside, &work) == 0)
    started++;
  pthread_attr_destroy(&attributes);

  bool was_working = working;
  working = was_working || started > 0;
  work_through(&work);
  working = was_working;
  for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
  return atomic_load(&work.end) == count;
}

void threads_set_count(int count) {
  cpu_set_t cores;
  if (count < 1) count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  thread_count = count < LIMIT_THREADS ? count : LIMIT_THREADS;
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur / SPACE_PER_THREAD < (rlim_t)thread_count)
    thread_count = space.rlim_cur < SPACE_PER_THREAD ? 1 : (int)(space.rlim_cur / SPACE_PER_THREAD);
}

int threads_count(void) {
  return thread_count;
}
