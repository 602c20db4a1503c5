#include <string.h>

#include "core/stage.h"
#include "stages/key/matte.h"
#include "stages/key/shade.h"

typedef struct {
  Color color;
  double tolerance;
  int translucent;
} Settings;

enum { COUNT_CLEARED, COUNT_SOFT, COUNT_CUT_OUT };

// Faint fringes of smoke reach this far beyond what plainly differs from the backdrop.
enum { FRINGE = 12 };

static bool write_frame(const Matte *matte, Image *image, Error *error) {
  Image keyed;
  if (!image_new(&keyed, image->width, image->height, error)) return false;
  Rect window = matte->window;
  for (int y = 0; y < window.height; y++)
    memcpy(image_row(&keyed, window.y + y) + window.x, matte->seen + matte_row(matte, y),
           (size_t)window.width * sizeof(Pixel));
  image_replace(image, &keyed);
  return true;
}

static bool key_frame(Step *step, Frame *frame, Error *error) {
  const Settings *settings = step->settings;
  Image *image = &frame->image;
  Shade shade = shade_find(image, image_rect(image), settings->color.automatic ? 0 : settings->color.value);
  if (shade.clear > 0.5f) return true;
  if (shade.share < 0.2f || tint_of(hue_of(shade.color), shade.color) < TINT_VIVID)
    return fail(error, "no backdrop found along the picture's edge");
  Backdrop backdrop;
  backdrop_fit(&backdrop, image, shade.color);
  frame->backdrop = backdrop.shade;
  Matte matte = {.hue = hue_of(backdrop.shade), .shade = backdrop.shade, .noise = backdrop.noise};
  Rect box;
  if (!backdrop_figure_box(&backdrop, image, (int)(P(0, 10) + 4 * backdrop.noise), &box, error)) return false;
  if (rect_empty(box)) return write_frame(&matte, image, error);
  matte.window = rect_intersection(rect_grown(box, FRINGE), image_rect(image));
  bool done = matte_measure(&matte, image, &backdrop, error);
  if (done) matte_sort(&matte);
#ifdef TUNE
  extern void dump(const Matte *);
  dump(&matte);
#endif
  done = done && matte_unmix(&matte, error) && write_frame(&matte, image, error);
  matte_free(&matte);
  return done;
}

const Stage stage_key = {
    .name = "key",
    .summary = "remove a coloured backdrop, leaving a soft edge",
    .phase = PHASE_PIXELS,
    .options = (const Option[]){{"color", OPTION_COLOR, offsetof(Settings, color), "auto",
                                 .help = "the backdrop's colour; only a hint, as the real shade is measured"},
                                {0}},
    .settings_size = sizeof(Settings),
    .frame = key_frame,
};
