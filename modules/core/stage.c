#include "core/stage.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/threads.h"

void step_remark(Step *step, char kind, const char *format, ...) {
  char text[1024] = {kind};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text + 1, sizeof text - 1, format, arguments);
  va_end(arguments);
  Error ignored; // a line that there is no memory for is not worth the run
  (void)bytes_append(&step->remarks, text, strlen(text) + 1, &ignored);
}

bool step_mark(Step *step, const Frame *frame, Rect box, int pixels, Error *error) {
  if (!memory_grow(&step->marks, &step->mark_capacity, step->mark_count + 1, sizeof(Mark), error))
    return false;
  size_t size = strlen(frame->name) + 1;
  char *name = memory_array(size, 1, error);
  if (name) step->marks[step->mark_count++] = (Mark){memcpy(name, frame->name, size), box, pixels};
  return name;
}

typedef struct {
  Step *step;
  Frame *frames;
} Batch;

static bool run_frame(void *context, int index, Error *error) {
  const Batch *batch = context;
  Step *step = batch->step;
  Frame *frame = &batch->frames[index];
  if (frame->data) return true;
  Image before = image_share(&frame->image);
  bool done = step->stage->frame(step, frame, error);
  if (!done) {
    error_prefix(error, frame->name);
  } else {
    ColorError added = pixels_solid_error(&before, &frame->image);
    atomic_fetch_add(&step->error_sum, added.sum);
    atomic_fetch_add(&step->error_pixels, added.pixels);
  }
  image_free(&before);
  return done;
}

bool step_run_frames(Step *step, Frame *frames, int count, Error *error) {
  return threads_run(count, run_frame, &(Batch){step, frames}, error);
}
