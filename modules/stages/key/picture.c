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
  if (is_hard_edged(matte, picture)) restore_figure(matte, picture);
  if (!image_new_raw(&keyed->image, window.width, window.height, error)) return false;
  keyed->window = (Rect){matte->x, matte->y, window.width, window.height};
  for (int y = 0; y < window.height; y++)
    memcpy(image_row(&keyed->image, y), matte->seen + matte_row(matte, y),
           (size_t)window.width * sizeof(Pixel));
  return margin_clear_marks(&keyed->image, (Rect){-window.x, -window.y, picture->width, picture->height},
                            error);
}

static bool remove_backdrop(Keyed *keyed, Matte *matte, const Image *picture, Rect area, Error *error) {
  Rect box;
  if (!backdrop_figure_box(matte->backdrop, picture, (int)(7 + 4 * matte->backdrop->noise), &box, error))
    return false;
  if (rect_empty(box)) return true;
  matte->window = rect_intersection(rect_grown(box, MATTE_FRINGE), image_rect(picture));
  matte->x = area.x + matte->window.x;
  matte->y = area.y + matte->window.y;
  matte->questions->reach = 4 + max_int(box.width, box.height) / 25;
  if (!matte_measure(matte, picture, error)) return false;
  if (matte->screen)
    matte_sort_screen(matte);
  else
    matte_sort_plain(matte);
  bool done = matte_unmix(matte, error) && take_result(keyed, matte, picture, error);
  planes_free(&matte->planes);
  return done;
}

bool picture_key(Keyed *keyed, const Image *image, const Scene *scene, const KeySettings *settings,
                 Questions *questions, const Questions *settled, Error *error) {
  Image picture;
  Pixel shade = scene->shade;
  if (!scene_picture(&scene->bars, image, &picture, &shade, error)) return false;
  Backdrop backdrop;
  backdrop_fit(&backdrop, &picture, shade);
  *keyed = (Keyed){.shade = backdrop.shade, .noise = backdrop.noise};
  Matte matte = {.backdrop = &backdrop,
                 .screen = scene->screen,
                 .settings = settings,
                 .tolerance = (float)settings->tolerance,
                 .questions = questions,
                 .settled = settled,
                 .suspects = &keyed->suspects};
  bool done = remove_backdrop(keyed, &matte, &picture, scene->bars.area, error);
  image_free(&picture);
  return done;
}
