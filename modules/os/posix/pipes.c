// Talking to a child. The host's ends of the pipes never block, so every wait is a poll.
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "os/platform.h"
#include "os/process.h"

enum { READ_BYTES = 1 << 16 };

static bool is_passing(ssize_t result) {
  return result < 0 && (errno == EINTR || errno == EAGAIN);
}

bool bell_open(Bell *bell, Error *error) {
  return platform_check(uv_pipe(bell->ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE), error);
}

// If the pipe is full, the bell is ringing already.
void bell_ring(const Bell *bell) {
  while (write(bell->ends[1], "", 1) < 0 && errno == EINTR) continue;
}

void bell_close(const Bell *bell) {
  close(bell->ends[0]);
  close(bell->ends[1]);
}

// The last of the waits is left for the bell.
static bool await(struct pollfd *waits, int count, const Bell *bell) {
  waits[count - 1] = (struct pollfd){bell ? bell->ends[0] : -1, POLLIN};
  if (poll(waits, (nfds_t)count, -1) < 0) return errno == EINTR;
  char rings[64];
  while (waits[count - 1].revents && read(waits[count - 1].fd, rings, sizeof rings) == sizeof rings) continue;
  return true;
}

void bell_wait(const Bell *bell) {
  await(&(struct pollfd){0}, 1, bell);
}

bool process_pipe_is_open(const Process *process, int which) {
  return process->pipes[which] >= 0;
}

void process_close_pipe(Process *process, int which) {
  if (process_pipe_is_open(process, which)) close(process->pipes[which]);
  process->pipes[which] = -1;
}

bool process_read(const Process *process, uint8_t *data, size_t size, size_t *filled, const Bell *bell) {
  struct pollfd waits[2] = {{process->pipes[PROCESS_OUTPUT], POLLIN}};
  ssize_t got = read(waits[0].fd, data + *filled, size - *filled);
  if (got <= 0) return is_passing(got) && await(waits, 2, bell);
  *filled += (size_t)got;
  return true;
}

static bool drain(Process *process, int which, Bytes *out, Error *error) {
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

// Room in the input's pipe ends the wait too, for as long as that is open.
bool process_listen(Process *process, Bytes *const sinks[PROCESS_PIPES], const Bell *bell, Error *error) {
  struct pollfd waits[PROCESS_PIPES + 1] = {[PROCESS_INPUT] = {process->pipes[PROCESS_INPUT], POLLOUT}};
  for (int i = PROCESS_OUTPUT; i < PROCESS_PIPES; i++)
    waits[i] = (struct pollfd){sinks[i] ? process->pipes[i] : -1, POLLIN};
  if (!await(waits, PROCESS_PIPES + 1, bell))
    return fail(error, "cannot wait for a program: %s", strerror(errno));
  for (int i = PROCESS_OUTPUT; i < PROCESS_PIPES; i++)
    if (sinks[i] && waits[i].revents && !drain(process, i, sinks[i], error)) return false;
  return true;
}

static void feed(Process *process, const uint8_t *input, size_t size, size_t *sent) {
  ssize_t put = *sent < size ? write(process->pipes[PROCESS_INPUT], input + *sent, size - *sent) : 0;
  if (put > 0)
    *sent += (size_t)put;
  else if (!is_passing(put))
    process_close_pipe(process, PROCESS_INPUT);
}

// Feeds and drains at once, so that neither side waits on a full pipe.
bool process_run(Command command, const void *input, size_t size, ProcessResult *result, Error *error) {
  Process process;
  bool done = process_start(&process, command, error);
  *result = (ProcessResult){.missing = process.missing};
  if (!done) return false;
  process_close_pipe(&process, PROCESS_EXTRA);
  Bytes *sinks[PROCESS_PIPES] = {[PROCESS_OUTPUT] = &result->output, [PROCESS_LOG] = &result->log};
  const int *pipes = process.pipes;
  size_t sent = 0;
  while (done && (pipes[PROCESS_INPUT] >= 0 || pipes[PROCESS_OUTPUT] >= 0 || pipes[PROCESS_LOG] >= 0)) {
    done = process_listen(&process, sinks, NULL, error);
    if (pipes[PROCESS_INPUT] >= 0) feed(&process, input, size, &sent);
  }
  if (!done) process_stop(&process);
  result->status = process_wait(&process);
  return done;
}
