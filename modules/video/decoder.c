#include "video/decoder.h"

#include <string.h>

bool decoder_open(Decoder *decoder, const char *const *arguments, Error *error) {
  if (!process_start(&decoder->process, (Command){arguments}, error)) return false;
  process_close_pipe(&decoder->process, PROCESS_INPUT);
  return true;
}

static bool read_picture(Decoder *decoder) {
  long long number = decoder->filled;
  while (number - decoder->taken == decoder->ahead && !decoder->stopping) bell_wait(&decoder->thread_bell);
  for (size_t done = 0, size = layout_bytes(&decoder->layout); done < size;)
    if (decoder->stopping || !process_read(&decoder->process, decoder->ring[number % decoder->ahead].data,
                                           size, &done, &decoder->thread_bell))
      return false;
  return true;
}

static void read_pictures(void *context) {
  Decoder *decoder = context;
  while (read_picture(decoder)) {
    decoder->filled++;
    bell_ring(&decoder->host_bell);
  }
  decoder->ended = true;
  bell_ring(&decoder->host_bell);
}

static bool start_reading(Decoder *decoder, Error *error) {
  if (!bell_open(&decoder->thread_bell, error)) return false;
  if (bell_open(&decoder->host_bell, error)) {
    if (thread_start(&decoder->thread, read_pictures, decoder, error)) return true;
    bell_close(&decoder->host_bell);
  }
  bell_close(&decoder->thread_bell);
  return false;
}

bool decoder_expect(Decoder *decoder, const Layout *layout, int ahead, Error *error) {
  decoder->layout = *layout;
  decoder->ahead = clamp_int(ahead, 1, DECODER_MOST_AHEAD);
  for (int i = 0; i < decoder->ahead; i++)
    if (!picture_prepare(&decoder->ring[i], layout, error)) return false;
  decoder->reading = start_reading(decoder, error);
  if (!decoder->reading) error_prefix(error, "cannot start the thread that reads the video");
  return decoder->reading;
}

// Whatever the host waits for, it takes in both texts meanwhile: the program must never block on one.
static bool host_wait(Decoder *decoder, Error *error) {
  Bytes *sinks[PROCESS_PIPES] = {[PROCESS_LOG] = &decoder->log, [PROCESS_EXTRA] = &decoder->packets};
  return process_listen(&decoder->process, sinks, decoder->reading ? &decoder->host_bell : NULL, error);
}

bool decoder_line(Decoder *decoder, const char **line, size_t *length, Error *error) {
  Bytes *log = &decoder->log;
  for (;;) {
    if (decoder->log_read == log->size) decoder->log_read = log->size = 0;
    size_t left = log->size - decoder->log_read;
    const char *start = left ? (const char *)log->data + decoder->log_read : NULL;
    const char *end = left ? memchr(start, '\n', left) : NULL;
    if (end || !process_pipe_is_open(&decoder->process, PROCESS_LOG)) {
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
  bell_ring(&decoder->thread_bell);
  return true;
}

static void stop_reading(Decoder *decoder) {
  if (!decoder->reading) return;
  decoder->stopping = true;
  bell_ring(&decoder->thread_bell);
  thread_join(&decoder->thread);
  bell_close(&decoder->thread_bell);
  bell_close(&decoder->host_bell);
  decoder->reading = false;
}

bool decoder_finish(Decoder *decoder, int *status, Error *error) {
  stop_reading(decoder);
  process_close_pipe(&decoder->process, PROCESS_OUTPUT);
  while (process_pipe_is_open(&decoder->process, PROCESS_EXTRA))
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
