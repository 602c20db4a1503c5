// The stage: settles which backdrop each frame has, and runs the matte on the part that shows a figure.
#include <stdio.h>
#include <string.h>

#include "core/cpu.h"
#include "core/stage.h"
#include "stages/key/margin.h"
#include "stages/key/matte.h"
#include "stages/key/shade.h"

typedef struct {
  Color color;
  int translucent;
  double tolerance;
} Settings;

// A clip's first frame says which backdrop to expect in the rest, where the figure may hide nearly all of
// it. Frames arrive in order, so this does not depend on where the batches end.
typedef struct {
  int clip;    // the last frame's
  Pixel shade; // of that clip's first frame, or 0
  const Frame *batch;
  Pixel *expected; // for each frame of the batch
  size_t capacity;
} State;

enum { COUNT_CLEARED, COUNT_SOFT, COUNT_CUT_OUT };

// The backdrop's colour by this picture alone, or 0.
static Pixel find_shade(const Settings *settings, const Image *image) {
  if (!settings->color.automatic) {
    Shade shade = shade_find(image, image_rect(image), settings->color.value);
    if (shade.share >= 0.15f) return shade.clear > 0 && shade.share < 0.5f ? 0 : shade.color;
    // A filmed picture may have been put in a larger, clear cell.
    Rect ink = shade.clear > 0 ? pixels_ink_box(image, image_rect(image)) : (Rect){0};
    if (rect_empty(ink)) return 0;
    shade = shade_find(image, ink, settings->color.value);
    return shade.share >= 0.5f && shade.clear == 0 ? shade.color : 0;
  }
  Pixel guess = shade_guess(image);
  Shade shade = shade_find(image, image_rect(image), guess);
  return shade.clear > 0 && shade.share < 0.5f ? 0 : guess;
}

static bool key_prepare(Step *step, const Frame *frames, int count, Error *error) {
  State *state = step->state;
  if (!memory_grow(&state->expected, &state->capacity, (size_t)count, sizeof(Pixel), error)) return false;
  state->batch = frames;
  for (int i = 0; i < count; i++) {
    if (frames[i].clip != state->clip) {
      state->clip = frames[i].clip;
      state->shade = state->clip ? find_shade(step->settings, &frames[i].image) : 0;
    }
    state->expected[i] = state->shade;
  }
  return true;
}

static void key_close(Step *step) {
  State *state = step->state;
  free(state->expected);
}

static Pixel shade_of_frame(const Step *step, const Frame *frame) {
  const State *state = step->state;
  Pixel expected = state->expected[frame - state->batch];
  if (expected) {
    Shade shade = shade_find_again(&frame->image, expected);
    if (shade.share >= 0.03f && shade.clear == 0) return shade.color;
  }
  return find_shade(step->settings, &frame->image);
}

static bool refuse(const Settings *settings, Shade commonest, Error *error) {
  char wanted[48] = "magenta, green or blue backdrop";
  Pixel hint = settings->color.value, found = commonest.color;
  if (!settings->color.automatic)
    (void)snprintf(wanted, sizeof wanted, "backdrop like #%02x%02x%02x", pixel_channel(hint, 0),
                   pixel_channel(hint, 1), pixel_channel(hint, 2));
  return fail(error,
              "no %s along the picture's edge, where the commonest colour is #%02x%02x%02x (%d%% of it). %s, "
              "crop off any frame round the picture, or leave this one out with `only`",
              wanted, pixel_channel(found, 0), pixel_channel(found, 1), pixel_channel(found, 2),
              (int)(commonest.share * 100),
              tint_vivid(found) ? "If that is the backdrop, give it as `color`"
                                : "White, grey and black cannot be keyed: use a vivid backdrop");
}

KERNEL_BODY void copy_row_body(const Pixel *from, Pixel *restrict to, int count, int *visible, int *solid) {
  int seen = 0, opaque = 0;
  for (int x = 0; x < count; x++) {
    to[x] = from[x];
    seen += pixel_alpha(from[x]) != 0;
    opaque += pixel_alpha(from[x]) == 255;
  }
  *visible += seen;
  *solid += opaque;
}
VECTOR_KERNEL(copy_row, (const Pixel *from, Pixel *restrict to, int count, int *visible, int *solid),
              (from, to, count, visible, solid))

static bool write_frame(Step *step, const Matte *matte, Image *image, Error *error) {
  Image keyed;
  if (!image_new(&keyed, image->width, image->height, error)) return false;
  Rect window = matte->window;
  int visible = 0, solid = 0;
  for (int y = 0; y < window.height; y++)
    copy_row(matte->seen + matte_row(matte, y), image_row(&keyed, window.y + y) + window.x, window.width,
             &visible, &solid);
  image_replace(image, &keyed);
  int marks = 0;
  if (!margin_clear_marks(image, &marks, error)) return false;
  step_count(step, COUNT_CLEARED, (int64_t)image_area(image) - visible + marks);
  step_count(step, COUNT_SOFT, visible - solid - marks);
  return true;
}

// Pixel art has no blended edge: its backdrop is one exact colour, and nothing is clearly translucent.
static bool is_hard_edged(const Matte *matte, const Image *image) {
  const int nearly_solid = 224;
  Rect window = matte->window;
  for (int y = 0; y < window.height; y++) {
    const Pixel *keyed = matte->seen + matte_row(matte, y),
                *source = image_row(image, window.y + y) + window.x;
    for (int x = 0; x < window.width; x++) {
      int alpha = pixel_alpha(keyed[x]);
      if (alpha ? alpha < nearly_solid : source[x] != matte->backdrop->shade) return false;
    }
  }
  return true;
}

// There, what the rim's fit took for a trace of backdrop is the artist's shading.
static void restore_figure(const Matte *matte, const Image *image) {
  Rect window = matte->window;
  for (int y = 0; y < window.height; y++) {
    Pixel *keyed = matte->seen + matte_row(matte, y);
    const Pixel *source = image_row(image, window.y + y) + window.x;
    for (int x = 0; x < window.width; x++)
      if (pixel_alpha(keyed[x])) keyed[x] = source[x];
  }
}

static bool remove_backdrop(Step *step, Image *image, const Backdrop *backdrop, Error *error) {
  const Settings *settings = step->settings;
  Matte matte = {.backdrop = backdrop,
                 .tolerance = (float)settings->tolerance,
                 .translucent = (Translucent)settings->translucent};
  Rect box;
  if (!backdrop_figure_box(backdrop, image, (int)(7 + 4 * backdrop->noise), &box, error)) return false;
  if (rect_empty(box)) return write_frame(step, &matte, image, error);
  const int fringe = 12; // faint smoke reaches beyond what plainly differs from the backdrop
  matte.window = rect_intersection(rect_grown(box, fringe), image_rect(image));
  if (!matte_measure(&matte, image, error)) return false;
  matte_sort(&matte);
  bool done = matte_unmix(&matte, error);
  if (done && is_hard_edged(&matte, image)) restore_figure(&matte, image);
  done = done && write_frame(step, &matte, image, error);
  planes_free(&matte.planes);
  return done;
}

static bool key_frame(Step *step, Frame *frame, Error *error) {
  Pixel shade = shade_of_frame(step, frame);
  if (!shade) {
    Shade commonest = shade_find(&frame->image, image_rect(&frame->image), 0);
    if (commonest.clear == 0) return refuse(step->settings, commonest, error);
    step_count(step, COUNT_CUT_OUT, 1);
    return true;
  }
  Backdrop backdrop;
  backdrop_fit(&backdrop, &frame->image, shade);
  frame->backdrop = backdrop.shade;
  return remove_backdrop(step, &frame->image, &backdrop, error);
}

const Stage stage_key = {
    .name = "key",
    .summary = "remove a coloured backdrop, leaving a soft edge with the backdrop unmixed from it",
    .phase = PHASE_PIXELS,
    .options =
        (const Option[]){
            {"color", OPTION_COLOR, offsetof(Settings, color), "auto",
             .help = "the backdrop's colour; only a hint, as the real shade is measured in every frame"},
            {"translucent", OPTION_CHOICE, offsetof(Settings, translucent), "auto",
             .choices = (const char *const[]){"auto", "all", "none", NULL},
             .help = "which parts with the backdrop's tint are seen through: \"auto\" takes smoke, glow and "
                     "shadows, \"all\" glass and ghosts too, and \"none\" keeps them all as paint"},
            {"tolerance", OPTION_NUMBER, offsetof(Settings, tolerance), "0", 0, 0.8,
             .help = "clears shadows and stains on the backdrop up to this opacity, on top of its measured "
                     "noise"},
            {0}},
    .settings_size = sizeof(Settings),
    .state_size = sizeof(State),
    .counters = {"pixels cleared", "pixels softened", "frames already cut out"},
    .frame = key_frame,
    .prepare = key_prepare,
    .close = key_close,
};
