#include "stages/key/picture.h"

#include <string.h>

#include "stages/key/margin.h"
#include "stages/key/matte.h"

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

static bool take_result(Keyed *keyed, const Matte *matte, const Image *picture, Error *error) {
  Rect window = matte->window;
  if (!image_new_raw(&keyed->image, window.width, window.height, error)) return false;
  keyed->window = (Rect){matte->x, matte->y, window.width, window.height};
  for (int y = 0; y < window.height; y++)
    memcpy(image_row(&keyed->image, y), matte->seen + matte_row(matte, y),
           (size_t)window.width * sizeof(Pixel));
  return margin_clear_marks(&keyed->image, (Rect){-window.x, -window.y, picture->width, picture->height},
                            error);
}

// A frame, as far as all that is done with it has in common.
typedef struct {
  Image picture;
  Backdrop backdrop;
  Matte matte; // with no planes if there is nothing but backdrop
} Opened;

static bool open_matte(Opened *opened, const Image *image, const Scene *scene, const KeySettings *settings,
                       Error *error) {
  Matte *matte = &opened->matte;
  *matte = (Matte){.backdrop = &opened->backdrop,
                   .screen = scene->screen,
                   .settings = settings,
                   .tolerance = (float)settings->tolerance};
  opened->picture = (Image){0};
  Pixel shade = scene->shade;
  if (!scene_picture(&scene->bars, image, &opened->picture, &shade, error)) return false;
  backdrop_fit(&opened->backdrop, &opened->picture, shade);
  Rect box;
  if (!backdrop_figure_box(&opened->backdrop, &opened->picture, (int)(7 + 4 * opened->backdrop.noise), &box,
                           error))
    return false;
  if (rect_empty(box)) return true;
  int fringe = max_int(MATTE_FRINGE, (int)settings->outline + 1);
  matte->window = rect_intersection(rect_grown(box, fringe), image_rect(&opened->picture));
  matte->x = scene->bars.area.x + matte->window.x;
  matte->y = scene->bars.area.y + matte->window.y;
  return matte_measure(matte, &opened->picture, error);
}

static void close_matte(Opened *opened) {
  planes_free(&opened->matte.planes);
  image_free(&opened->picture);
}

bool picture_style(Style *style, const Image *image, const Scene *scene, const KeySettings *settings,
                   Error *error) {
  Opened opened;
  bool done = open_matte(&opened, image, scene, settings, error);
  if (done && opened.matte.seen) *style = matte_measure_style(&opened.matte);
  close_matte(&opened);
  return done;
}

static bool stands_out(const Matte *matte) {
  for (int i = 0; i < matte->planes.area; i++)
    if (matte->distance[i] >= BACKDROP_FAINT) return true;
  return false;
}

static bool remove_backdrop(Keyed *keyed, Matte *matte, const Image *picture, Error *error) {
  keyed->figure = stands_out(matte);
  matte->questions->reach = 3 + max_int(matte->window.width, matte->window.height) / 25;
  if (matte->screen) {
    matte_sort_screen(matte);
  } else {
    if (!matte->style.known) matte->style = matte_measure_style(matte);
    matte_sort_plain(matte);
  }
  if (!matte_unmix(matte, error)) return false;
  if (matte->style.outline == 0 && is_hard_edged(matte, picture)) restore_figure(matte, picture);
  matte_restore_shadows(matte);
  keyed->outline = matte->style.outline;
  return take_result(keyed, matte, picture, error);
}

bool picture_key(Keyed *keyed, const Image *image, const Scene *scene, const KeySettings *settings,
                 Questions *questions, const Questions *settled, Error *error) {
  Opened opened;
  Matte *matte = &opened.matte;
  bool done = open_matte(&opened, image, scene, settings, error);
  *keyed = (Keyed){.shade = done ? opened.backdrop.shade : 0};
  if (!scene->screen) matte->style = scene->style;
  matte->questions = questions;
  matte->settled = settled;
  matte->suspects = &keyed->suspects;
  if (done && matte->seen) done = remove_backdrop(keyed, matte, &opened.picture, error);
  close_matte(&opened);
  return done;
}
