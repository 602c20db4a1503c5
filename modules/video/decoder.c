#include "video/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, STACK_BYTES = 1 << 20 };

bool decoder_open(Decoder *decoder, const char *const *arguments, Error *error) {
  if (!process_start(&decoder->process, arguments, error)) return false;
  process_close_pipe(&decoder->process, PROCESS_INPUT);
  // If this is refused, the small pipe only costs time.
  fcntl(decoder->process.pipes[PROCESS_OUTPUT], F_SETPIPE_SZ, PIPE_BYTES);
  return true;
}

static void ring(int bell) {
  eventfd_write(bell, 1);
}

static void silence(int bell) {
  eventfd_t rings = 0;
  eventfd_read(bell, &rings);
}

// Waits for the thread's bell, or for `file` to be readable if it is not -1.
static void thread_wait(const Decoder *decoder, int file) {
  struct pollfd waits[] = {{decoder->thread_bell, POLLIN}, {file, POLLIN}};
  if (poll(waits, 2, -1) > 0 && waits[0].revents) silence(decoder->thread_bell);
}

static bool read_picture(Decoder *decoder) {
  long long number = decoder->filled;
  while (number - decoder->taken == decoder->ahead && !decoder->stopping) thread_wait(decoder, -1);
  int file = decoder->process.pipes[PROCESS_OUTPUT];
  size_t size = layout_bytes(&decoder->layout);
  for (size_t done = 0; done < size;) {
    if (decoder->stopping) return false;
    ssize_t got = read(file, decoder->ring[number % decoder->ahead].data + done, size - done);
    if (got > 0)
      done += (size_t)got;
    else if (got < 0 && errno == EAGAIN)
      thread_wait(decoder, file);
    else
      return false;
  }
  return true;
}

static void *read_pictures(void *context) {
  Decoder *decoder = context;
  while (read_picture(decoder)) {
    decoder->filled++;
    ring(decoder->host_bell);
  }
  decoder->ended = true;
  ring(decoder->host_bell);
  return NULL;
}

// The thread takes no signal, so those that the host holds back stay held.
static int start_thread(Decoder *decoder) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  int cause = pthread_create(&decoder->thread, &attributes, read_pictures, decoder);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return cause;
}

static void close_bells(const Decoder *decoder) {
  if (decoder->thread_bell >= 0) close(decoder->thread_bell);
  if (decoder->host_bell >= 0) close(decoder->host_bell);
}

bool decoder_expect(Decoder *decoder, const Layout *layout, int ahead, Error *error) {
  decoder->layout = *layout;
  decoder->ahead = clamp_int(ahead, 1, DECODER_MOST_AHEAD);
  for (int i = 0; i < decoder->ahead; i++)
    if (!picture_prepare(&decoder->ring[i], layout, error)) return false;
  decoder->thread_bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  decoder->host_bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  int cause = decoder->thread_bell < 0 || decoder->host_bell < 0 ? errno : start_thread(decoder);
  if (cause) {
    close_bells(decoder);
    return fail(error, "cannot start the thread that reads the video: %s", strerror(cause));
  }
  decoder->reading = true;
  return true;
}

// Whatever the host waits for, it takes in both texts meanwhile: the program must never block on one.
static bool host_wait(Decoder *decoder, Error *error) {
  Process *process = &decoder->process;
  struct pollfd waits[] = {{process->pipes[PROCESS_LOG], POLLIN},
                           {process->pipes[PROCESS_EXTRA], POLLIN},
                           {decoder->reading ? decoder->host_bell : -1, POLLIN}};
  if (poll(waits, 3, -1) < 0 && errno != EINTR)
    return fail(error, "cannot wait for the decoder: %s", strerror(errno));
  if (waits[2].revents) silence(decoder->host_bell);
  return (!waits[0].revents || process_drain(process, PROCESS_LOG, &decoder->log, error)) &&
         (!waits[1].revents || process_drain(process, PROCESS_EXTRA, &decoder->packets, error));
}

bool decoder_line(Decoder *decoder, const char **line, size_t *length, Error *error) {
  Bytes *log = &decoder->log;
  for (;;) {
    if (decoder->log_read == log->size) decoder->log_read = log->size = 0;
    size_t left = log->size - decoder->log_read;
    const char *start = left ? (const char *)log->data + decoder->log_read : NULL;
    const char *end = left ? memchr(start, '\n', left) : NULL;
    if (end || decoder->process.pipes[PROCESS_LOG] < 0) {
      *line = start;
      *length = end ? (size_t)(end - start) : left;
      decoder->log_read += *length + (end != NULL);
      return true;
    }
    if (!host_wait(decoder, error)) return false;
  }
}

bool decoder_take(Decoder *decoder, Picture *picture, bool *got, Error *error) {
  if (!picture_prepare(picture, &decoder->layout, error)) return false;
  while (decoder->filled == decoder->taken && !decoder->ended)
    if (!host_wait(decoder, error)) return false;
  *got = decoder->filled > decoder->taken;
  if (!*got) return true;
  Picture *slot = &decoder->ring[decoder->taken % decoder->ahead];
  Picture spare = *picture;
  *picture = *slot;
  *slot = spare;
  decoder->taken++;
  ring(decoder->thread_bell);
  return true;
}

static void stop_reading(Decoder *decoder) {
  if (!decoder->reading) return;
  decoder->stopping = true;
  ring(decoder->thread_bell);
  pthread_join(decoder->thread, NULL);
  close_bells(decoder);
  decoder->reading = false;
}

bool decoder_finish(Decoder *decoder, int *status, Error *error) {
  stop_reading(decoder);
  process_close_pipe(&decoder->process, PROCESS_OUTPUT);
  while (decoder->process.pipes[PROCESS_EXTRA] >= 0)
    if (!host_wait(decoder, error)) return false;
  *status = process_wait(&decoder->process);
  return true;
}

void decoder_close(Decoder *decoder) {
  stop_reading(decoder);
  process_stop(&decoder->process);
  for (int i = 0; i < DECODER_MOST_AHEAD; i++) picture_free(&decoder->ring[i]);
  bytes_free(&decoder->log);
  bytes_free(&decoder->packets);
  decoder->log_read = 0;
}
