// Starting and ending children. uv_spawn will not do, as it cannot tie a child's life to the host's.
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "os/platform.h"
#include "os/posix/signals.h"

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems declare it

// One more pipe carries errno back from a failed exec; a good one closes it.
enum { VERDICT = PROCESS_PIPES, ALL_PIPES };

// All that the child needs, made before the fork.
typedef struct {
  Bytes paths;
  const char *const *arguments;
  const char **environment;
  const char *folder;
  int pipes[ALL_PIPES];
  bool attached; // it has only the verdict's pipe
  pid_t host;
} Child;

bool process_find(const char *name, Bytes *paths, Error *error) {
  if (strchr(name, '/')) return bytes_append(paths, name, strlen(name) + 1, error);
  const char *folders = getenv("PATH");
  for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
    int length = (int)strcspn(folder, ":");
    Path path;
    FileStatus status;
    Error absent;
    int size = snprintf(path.text, sizeof path.text, "%.*s%s/%s", length, folder, length ? "" : ".", name);
    if ((size_t)size < sizeof path.text && file_status(path.text, true, &status, &absent) &&
        status.type == FILE_REGULAR && access(path.text, X_OK) == 0 &&
        !bytes_append(paths, path.text, (size_t)size + 1, error))
      return false;
    folder += length;
    if (!*folder) return true;
  }
}

static size_t count_of(const char *const *list) {
  size_t count = 0;
  while (list && list[count]) count++;
  return count;
}

static const char **environment_with(const char *const *settings, Error *error) {
  size_t given = count_of(settings), inherited = count_of((const char *const *)environ), count = 0;
  const char **merged = memory_array(given + inherited + 1, sizeof *merged, error);
  if (!merged) return NULL;
  for (; count < given; count++) merged[count] = settings[count];
  for (size_t i = 0; i < inherited; i++) {
    size_t at = 0, length = strcspn(environ[i], "=") + 1;
    while (at < given && strncmp(settings[at], environ[i], length) != 0) at++;
    if (at == given) merged[count++] = environ[i];
  }
  return merged;
}

static void close_all(const int *files) {
  for (int i = 0; i < ALL_PIPES; i++)
    if (files[i] >= 0) close(files[i]);
}

// Gives errno, or 0.
static int open_pipes(int *ours, Child *child) {
  for (int i = 0; i < ALL_PIPES; i++) ours[i] = child->pipes[i] = -1;
  for (int i = child->attached ? VERDICT : 0; i < ALL_PIPES; i++) {
    int ends[2];
    int result = uv_pipe(ends, 0, 0);
    if (result < 0) return -result;
    ours[i] = ends[i == PROCESS_INPUT];
    child->pipes[i] = ends[i != PROCESS_INPUT];
    if (i != VERDICT) fcntl(ours[i], F_SETFL, O_NONBLOCK);
    if (i == PROCESS_OUTPUT) platform_widen_pipe(ours[i]);
  }
  return 0;
}

static bool detach(int *files) {
  for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
  // All move out of the way first, since one may sit on the number that another is to have.
  for (int i = 0; i < ALL_PIPES; i++) files[i] = fcntl(files[i], F_DUPFD_CLOEXEC, PROCESS_PIPES);
  for (int i = 0; i < PROCESS_PIPES; i++)
    if (dup2(files[i], i) < 0) return false;
  return true;
}

// Runs between fork and exec, where another thread may have held any lock: system calls only.
static _Noreturn void become(Child *child) {
  platform_end_with_parent(child->attached ? SIGTERM : SIGKILL);
  if (getppid() != child->host) _exit(127); // the host died before that took hold
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  if ((child->attached || detach(child->pipes)) && (!child->folder || chdir(child->folder) == 0))
    execve((const char *)child->paths.data, (char *const *)child->arguments,
           (char *const *)child->environment);
  int cause = errno;
  _exit(write(child->pipes[VERDICT], &cause, sizeof cause) < 0 ? 126 : 127);
}

// Gives errno, or 0.
static int launch(Process *process, Child *child) {
  int ours[ALL_PIPES];
  int cause = open_pipes(ours, child);
  (void)signal(SIGCHLD, SIG_DFL); // if the host's own parent ignored it, the exit status would be lost
  pid_t id = cause ? -1 : fork();
  if (id == 0) become(child);
  if (id < 0 && !cause) cause = errno;
  close_all(child->pipes);
  if (id < 0) {
    close_all(ours);
    return cause;
  }
  process->id = id;
  memcpy(process->pipes, ours, sizeof process->pipes);
  while (read(ours[VERDICT], &cause, sizeof cause) < 0 && errno == EINTR) continue;
  close(ours[VERDICT]);
  if (cause) process_wait(process);
  return cause;
}

// A program that was found by a relative path would not be found from another folder.
static bool anchor(Bytes *paths, Error *error) {
  if (!paths->size || paths->data[0] == '/') return true;
  Path real;
  if (!file_real_path((const char *)paths->data, &real, error)) return false;
  paths->size = 0;
  return bytes_append(paths, real.text, strlen(real.text) + 1, error);
}

static bool spawn(Process *process, Command command, bool attached, Error *error) {
  *process = (Process){0};
  Child child = {
      .arguments = command.arguments, .folder = command.folder, .attached = attached, .host = getpid()};
  child.environment = environment_with(command.environment, error);
  bool done = child.environment && process_find(command.arguments[0], &child.paths, error) &&
              (!command.folder || anchor(&child.paths, error));
  if (done) {
    int cause = child.paths.size ? launch(process, &child) : ENOENT;
    process->missing = cause == ENOENT || cause == ENOTDIR;
    done = !cause || fail(error, "cannot run %s: %s", command.arguments[0], strerror(cause));
  }
  free((void *)child.environment);
  bytes_free(&child.paths);
  return done;
}

bool process_start(Process *process, Command command, Error *error) {
  return spawn(process, command, false, error);
}

static int status_of(int status) {
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

int process_wait(Process *process) {
  if (!process->id) return 0;
  for (int i = 0; i < PROCESS_PIPES; i++) process_close_pipe(process, i);
  int status = 0;
  while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) continue;
  process->id = 0;
  return status_of(status);
}

void process_stop(Process *process) {
  if (process->id) kill(process->id, SIGKILL);
  process_wait(process);
}

// The first signal asks the child to stop, which it puts off while it renames its files; a second kills it.
static int pass_signals_on(pid_t child, const sigset_t *signals) {
  int status = 0, stop = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    int number = 0;
    if (sigwait(signals, &number) != 0 || number == SIGCHLD) continue;
    kill(child, stop ? SIGKILL : SIGTERM);
    stop = number;
  }
  if (stop) (void)raise(stop);
  return status_of(status);
}

bool process_run_attached(Command command, int *status, Error *error) {
  sigset_t signals, before;
  signals_stopping(&signals);
  sigaddset(&signals, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  Process process;
  bool started = spawn(&process, command, true, error);
  if (started) *status = pass_signals_on(process.id, &signals);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}
