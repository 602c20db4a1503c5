#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/limits.h"
#include "core/resample.h"
#include "core/stage.h"

typedef struct {
  int height, width;
  double factor;
  int filter;
} Settings;

// The longest side of a clip's frames in the batch where it first appears. Sources deliver a clip whose
// frames differ in size in one batch.
typedef struct {
  const char *name;
  int side, batch;
} Clip;

typedef struct {
  void *clips; // a search tree
  int batches;
} State;

static int compare_clips(const void *a, const void *b) {
  return strcmp(((const Clip *)a)->name, ((const Clip *)b)->name);
}

static Clip *find_clip(const State *state, const char *name) {
  Clip *const *found = tfind(&(Clip){name}, &state->clips, compare_clips);
  return found ? *found : NULL;
}

static Clip *add_clip(State *state, const char *name, Error *error) {
  size_t size = strlen(name) + 1;
  Clip *clip = memory_array(1, sizeof *clip + size, error);
  if (!clip) return NULL;
  *clip = (Clip){memcpy(clip + 1, name, size), 0, state->batches};
  if (tsearch(clip, &state->clips, compare_clips)) return clip;
  free(clip);
  error_set(error, ERROR_FAULT, "out of memory; use fewer clips");
  return NULL;
}

static int fitted_side(const Settings *settings, const Frame *frame) {
  return settings->height > 0 ? frame->image.height : frame->image.width;
}

static bool measure_clips(Step *step, const Frame *frames, int count, Error *error) {
  State *state = step->state;
  state->batches++;
  for (const Frame *frame = frames; frame < frames + count; frame++) {
    if (!*frame->clip || frame->data) continue;
    Clip *clip = find_clip(state, frame->clip);
    if (!clip) clip = add_clip(state, frame->clip, error);
    if (!clip) return false;
    if (clip->batch == state->batches) clip->side = max_int(clip->side, fitted_side(step->settings, frame));
  }
  return true;
}

static void forget_clips(Step *step) {
  tdestroy(((State *)step->state)->clips, free);
}

static double factor_for(const Step *step, const Frame *frame) {
  const Settings *settings = step->settings;
  if (settings->factor > 0) return settings->factor;
  const Clip *clip = find_clip(step->state, frame->clip);
  return (double)max_int(settings->height, settings->width) /
         (clip ? clip->side : fitted_side(settings, frame));
}

static int64_t scaled_side(int side, double factor) {
  int64_t scaled = (int64_t)(side * factor + 0.5);
  return scaled < 1 ? 1 : scaled;
}

static bool scale_frame(Step *step, Frame *frame, Error *error) {
  const Settings *settings = step->settings;
  const Image *source = &frame->image;
  double factor = factor_for(step, frame);
  int64_t width = scaled_side(source->width, factor), height = scaled_side(source->height, factor);
  if (width == source->width && height == source->height) return true;
  Image scaled;
  if (!image_new(&scaled, width, height, error) ||
      !resample(&scaled, source, (Filter)settings->filter, error)) {
    image_free(&scaled);
    return false;
  }
  frame->pivot_x = frame->pivot_x * scaled.width / source->width;
  frame->pivot_y = frame->pivot_y * scaled.height / source->height;
  image_replace(&frame->image, &scaled);
  step_count(step, 0, 1);
  return true;
}

const Stage stage_scale = {
    .name = "scale",
    .summary = "resize the frames, by one factor for a whole clip",
    .phase = PHASE_PIXELS,
    .options =
        (const Option[]){{"height", OPTION_INTEGER, offsetof(Settings, height), NULL, 1, LIMIT_SIDE,
                          .group = "size", .required = true, .help = "of the tallest cell in each clip"},
                         {"width", OPTION_INTEGER, offsetof(Settings, width), NULL, 1, LIMIT_SIDE,
                          .group = "size", .required = true, .help = "of the widest cell in each clip"},
                         {"factor", OPTION_NUMBER, offsetof(Settings, factor), NULL, 0.0001, 1024,
                          .group = "size", .required = true, .help = "0.5 halves each side"},
                         {"filter", OPTION_CHOICE, offsetof(Settings, filter), "cubic",
                          .choices = filter_names,
                          .help = "cubic is sharp, linear is soft, area averages, nearest is for pixel art"},
                         {0}},
    .settings_size = sizeof(Settings),
    .state_size = sizeof(State),
    .counters = {"frames resized"},
    .frame = scale_frame,
    .prepare = measure_clips,
    .close = forget_clips,
};
