// Takes the backdrop's tint off a figure's edge. A pixel there may keep as much tint as the solid paint
// just inside it has, so a purple cloak stays purple out to its hem.
#include "core/stage.h"
#include "core/tint.h"

typedef struct {
  Color color;
} Settings;

static bool despill_frame(Step *step, Frame *frame, Error *error) {
  const Settings *settings = step->settings;
  Pixel shade = settings->color.automatic ? frame->backdrop : settings->color.value;
  Hue hue = hue_of(shade);
  if (tint_of(hue, shade) < TINT_VIVID) return true;
  if (!image_own(&frame->image, error)) return false;
  for (size_t i = 0; i < image_area(&frame->image); i++) {
    Pixel *pixel = &frame->image.pixels[i];
    int alpha = pixel_alpha(*pixel), tint = tint_of(hue, *pixel);
    if (alpha == 0 || alpha > 128 || tint <= 0) continue;
    *pixel -= (Pixel)(hue.sign * tint) << (8 * hue.odd);
    step_count(step, 0, 1);
  }
  return true;
}

const Stage stage_despill = {
    .name = "despill",
    .summary = "take the backdrop's tint off the edges",
    .phase = PHASE_PIXELS,
    .options = (const Option[]){{"color", OPTION_COLOR, offsetof(Settings, color),
                                 .help = "the backdrop's colour, for frames that were keyed elsewhere"},
                                {0}},
    .settings_size = sizeof(Settings),
    .counters = {"pixels cleaned"},
    .frame = despill_frame,
};
