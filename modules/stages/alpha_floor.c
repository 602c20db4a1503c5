#include "core/stage.h"

typedef struct {
  int max;
} Settings;

static bool floor_frame(Step *step, Frame *frame, Error *error) {
  const Settings *settings = step->settings;
  int64_t cleared = 0;
  if (!pixels_floor(&frame->image, settings->max, &cleared, error)) return false;
  step_count(step, 0, cleared);
  return true;
}

const Stage stage_alpha_floor = {
    .name = "alpha_floor",
    .summary = "clear the pixels that are too faint to see",
    .phase = PHASE_PIXELS,
    .options = (const Option[]){{"max", OPTION_INTEGER, offsetof(Settings, max), "3", 0, 254,
                                 .help = "pixels at most this opaque, out of 255, are cleared"},
                                {0}},
    .settings_size = sizeof(Settings),
    .counters = {"pixels cleared"},
    .frame = floor_frame,
};
