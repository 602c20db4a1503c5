// A program that decodes a video: raw pictures come on its output, a commentary on its log and a list of
// packets on its extra pipe. A thread reads pictures ahead, so the program works while the host does.
#ifndef VIDEO_DECODER_H
#define VIDEO_DECODER_H

#include <stdatomic.h>

#include "os/process.h"
#include "os/thread.h"
#include "video/picture.h"

enum { DECODER_MOST_AHEAD = 32 };

// A zeroed Decoder is closed. An open one must stay where it is.
typedef struct {
  Process process;
  Bytes log, packets;
  size_t log_read;

  bool reading; // the thread runs, and what follows is set
  Thread thread;
  Layout layout;
  Picture ring[DECODER_MOST_AHEAD];
  int ahead;
  atomic_llong filled, taken; // the thread owns the slots from `filled` up to `taken + ahead`
  atomic_bool ended, stopping;
  Bell thread_bell, host_bell; // each side rings the other's after it has changed one of those four
} Decoder;

bool decoder_open(Decoder *decoder, const char *const *arguments, Error *error);

// Waits for the log's next line, which lasts until the next call. `*line` is NULL at the log's end.
bool decoder_line(Decoder *decoder, const char **line, size_t *length, Error *error);

// Starts reading pictures of that layout, up to `ahead` of them before they are taken. Once only.
bool decoder_expect(Decoder *decoder, const Layout *layout, int ahead, Error *error);

// Waits for the next picture and swaps it for this one's buffer. `*got` is false if the output has ended.
bool decoder_take(Decoder *decoder, Picture *picture, bool *got, Error *error);

// After the log's end: completes `packets`, and gives the status as process_wait does.
bool decoder_finish(Decoder *decoder, int *status, Error *error);

// Kills the program if it still runs.
void decoder_close(Decoder *decoder);

#endif
