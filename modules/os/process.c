#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// One more pipe carries errno back from a failed exec; a good one closes it.
enum { VERDICT = PROCESS_PIPES, ALL_PIPES, READ_BYTES = 1 << 16 };

static void close_all(const int *files, int count) {
  for (int i = 0; i < count; i++) close(files[i]);
}

static bool open_pipes(int *ours, int *theirs) {
  for (int i = 0; i < ALL_PIPES; i++) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
      close_all(ours, i);
      close_all(theirs, i);
      return false;
    }
    ours[i] = ends[i == PROCESS_INPUT];
    theirs[i] = ends[i != PROCESS_INPUT];
    if (i != VERDICT) fcntl(ours[i], F_SETFL, O_NONBLOCK);
  }
  return true;
}

static void reset_signals(void) {
  for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

// Runs between fork and exec, where another thread may have held any lock: system calls only.
static _Noreturn void become(const char *const *arguments, int *files, pid_t host) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != host) _exit(127); // the host died before that took hold
  reset_signals();
  // All move out of the way first, since one may sit on the number that another is to have.
  for (int i = 0; i < ALL_PIPES; i++) files[i] = fcntl(files[i], F_DUPFD_CLOEXEC, PROCESS_PIPES);
  int placed = 0;
  while (placed < PROCESS_PIPES && dup2(files[placed], placed) >= 0) placed++;
  if (placed == PROCESS_PIPES) execvp(arguments[0], (char *const *)arguments);
  int cause = errno;
  _exit(write(files[VERDICT], &cause, sizeof cause) < 0 ? 126 : 127);
}

static bool refuse(const char *program, int cause, Error *error) {
  return fail(error, "cannot run %s: %s", program, strerror(cause));
}

bool process_start(Process *process, const char *const *arguments, Error *error) {
  *process = (Process){0};
  int ours[ALL_PIPES], theirs[ALL_PIPES];
  if (!open_pipes(ours, theirs)) return refuse(arguments[0], errno, error);
  (void)signal(SIGCHLD, SIG_DFL); // if the host's own parent ignored it, the exit status would be lost
  pid_t host = getpid(), id = fork();
  if (id == 0) become(arguments, theirs, host);
  int cause = id < 0 ? errno : 0;
  close_all(theirs, ALL_PIPES);
  if (id < 0) {
    close_all(ours, ALL_PIPES);
    return refuse(arguments[0], cause, error);
  }
  process->id = id;
  memcpy(process->pipes, ours, sizeof process->pipes);
  while (read(ours[VERDICT], &cause, sizeof cause) < 0 && errno == EINTR) continue;
  close(ours[VERDICT]);
  if (!cause) return true;
  process_wait(process);
  process->missing = cause == ENOENT || cause == ENOTDIR;
  return refuse(arguments[0], cause, error);
}

void process_close_pipe(Process *process, int which) {
  if (process->pipes[which] >= 0) close(process->pipes[which]);
  process->pipes[which] = -1;
}

static bool is_passing(ssize_t result) {
  return result < 0 && (errno == EINTR || errno == EAGAIN);
}

bool process_drain(Process *process, int which, Bytes *out, Error *error) {
  if (!memory_fits(out->size + READ_BYTES, error) ||
      !memory_grow(&out->data, &out->capacity, out->size + READ_BYTES, 1, error))
    return false;
  ssize_t got = read(process->pipes[which], out->data + out->size, READ_BYTES);
  if (got > 0)
    out->size += (size_t)got;
  else if (!is_passing(got))
    process_close_pipe(process, which);
  return true;
}

int process_wait(Process *process) {
  if (!process->id) return 0;
  for (int i = 0; i < PROCESS_PIPES; i++) process_close_pipe(process, i);
  int status = 0;
  while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) continue;
  process->id = 0;
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void process_stop(Process *process) {
  if (process->id) kill(process->id, SIGKILL);
  process_wait(process);
}

// Feeds and drains at once, so that neither side waits on a full pipe.
static bool exchange(Process *process, const uint8_t *input, size_t size, ProcessResult *result,
                     Error *error) {
  const int *pipes = process->pipes;
  size_t sent = 0;
  while (pipes[PROCESS_INPUT] >= 0 || pipes[PROCESS_OUTPUT] >= 0 || pipes[PROCESS_LOG] >= 0) {
    struct pollfd waits[] = {
        {pipes[PROCESS_INPUT], POLLOUT}, {pipes[PROCESS_OUTPUT], POLLIN}, {pipes[PROCESS_LOG], POLLIN}};
    if (poll(waits, 3, -1) < 0 && errno != EINTR)
      return fail(error, "cannot wait for a program: %s", strerror(errno));
    if (waits[PROCESS_INPUT].revents) {
      ssize_t put = sent < size ? write(pipes[PROCESS_INPUT], input + sent, size - sent) : 0;
      if (put > 0)
        sent += (size_t)put;
      else if (!is_passing(put))
        process_close_pipe(process, PROCESS_INPUT);
    }
    if (waits[PROCESS_OUTPUT].revents && !process_drain(process, PROCESS_OUTPUT, &result->output, error))
      return false;
    if (waits[PROCESS_LOG].revents && !process_drain(process, PROCESS_LOG, &result->log, error)) return false;
  }
  return true;
}

bool process_run(const char *const *arguments, const void *input, size_t size, ProcessResult *result,
                 Error *error) {
  *result = (ProcessResult){0};
  Process process;
  if (!process_start(&process, arguments, error)) {
    result->missing = process.missing;
    return false;
  }
  process_close_pipe(&process, PROCESS_EXTRA);
  bool done = exchange(&process, input, size, result, error);
  if (!done) process_stop(&process);
  result->status = process_wait(&process);
  return done;
}
