#include "stages/key/scene.h"

#include <stdio.h>

#include "core/pixels.h"
#include "core/tint.h"
#include "stages/key/backdrop.h"
#include "stages/key/dither.h"
#include "stages/key/shade.h"

// Grass and rock are mottled. A vivid screen may be too, by its folds, as its hue still tells it from the
// figure.
static bool is_smooth(const Backdrop *backdrop) {
  return backdrop->mottle <= max_float(1.5f, 0.08f * (float)tint_strength(backdrop->shade));
}

// A sky has clouds and a night has dim shapes, which run on to the picture's edge. A figure stands out.
static bool is_scenery(const Backdrop *backdrop) {
  float along_edge = ramp(backdrop->edge.faint - backdrop->edge.strong / 4, 0.03f, 0.08f);
  return along_edge > 0 && backdrop->all.faint > 0.04f + (1.5f - 1.4f * along_edge) * backdrop->all.strong;
}

// A figure may run off one side, but only the ground of a scene takes both corners there.
static bool surrounds(const Backdrop *backdrop) {
  const float most_of_edge = 0.55f, least_of_picture = 0.25f;
  const float roughest = 5; // levels of noise: more than a camera's grain is texture
  return backdrop->edge.bare >= most_of_edge && backdrop->corners >= 3 &&
         backdrop->all.bare >= least_of_picture && backdrop->noise <= roughest;
}

// Only a bright screen is believed for its colour alone. Any other colour could be a sky, a wall or a lawn.
static Pixel unhinted_shade(const Image *picture) {
  Pixel vivid = shade_guess(picture);
  Shade shade = shade_find(picture, image_rect(picture), vivid);
  if (!shade.color || (shade.clear > 0 && (!vivid || shade.share < 0.5f))) return 0;
  if (shade_is_screen(vivid)) return vivid;
  Backdrop backdrop;
  backdrop_fit(&backdrop, picture, vivid ? vivid : shade.color);
  if (!is_smooth(&backdrop) || (!shade_has_screen_hue(vivid) && is_scenery(&backdrop))) return 0;
  return vivid ? vivid : surrounds(&backdrop) ? shade.color : 0;
}

static Pixel hinted_shade(const Image *picture, Pixel hint) {
  Shade shade = shade_find(picture, image_rect(picture), hint);
  if (shade.share >= 0.15f) return shade.clear > 0 && shade.share < 0.5f ? 0 : shade.color;
  // A filmed picture may have been put in a larger, clear cell.
  Rect ink = shade.clear > 0 ? pixels_ink_box(picture, image_rect(picture)) : (Rect){0};
  if (rect_empty(ink)) return 0;
  shade = shade_find(picture, ink, hint);
  return shade.share >= 0.5f && shade.clear == 0 ? shade.color : 0;
}

bool scene_picture(const Bars *bars, const Image *image, Image *picture, Pixel *shade, Error *error) {
  if (!bars_remove(bars, image, picture, error)) return false;
  if (dither_flatten(picture, shade, error)) return true;
  image_free(picture);
  return false;
}

static bool shade_inside(const Bars *bars, const Image *image, Pixel hint, Pixel *shade, Error *error) {
  Image picture;
  if (!scene_picture(bars, image, &picture, shade, error)) return false;
  *shade = hint ? hinted_shade(&picture, hint) : unhinted_shade(&picture);
  image_free(&picture);
  return true;
}

// A card or a crate on a plain backdrop looks like a picture in a frame. But a frame leaves most of the room
// to its picture, and only a screen is told from a card's face where the frame is more than a line.
static bool is_frame(const Bars *bars, const Image *image, Pixel inside, Pixel hint) {
  float share = (float)bars->area.width * (float)bars->area.height / (float)image_area(image);
  if (hint || shade_is_screen(inside)) return share >= 0.5f;
  return share >= 0.85f && shade_is_neutral(inside);
}

// Looks for a backdrop inside bars. Leaves the bars in `scene` if they hold one, or a picture with none.
static bool find_inside_bars(Scene *scene, const Image *image, Pixel hint, Error *error) {
  // A frame may have labels of another shade; black bars may lie beside a backdrop that is nearly black.
  static const int tolerances[] = {24, 5};
  for (int i = 0; i < 2 && !scene->shade; i++) {
    Bars bars = bars_find(image, tolerances[i]);
    Pixel inside;
    if (bars.shape == BARS_NONE) continue;
    if (!shade_inside(&bars, image, hint, &inside, error)) return false;
    if (!inside && !hint && bars_hold_picture(&bars, image, tolerances[i])) scene->bars = bars;
    if (!inside || pixel_distance(inside, bars.color) <= tolerances[i]) continue;
    if (bars.shape == BARS_PAIR && !bars_hold_picture(&bars, image, tolerances[i])) continue;
    if (bars.shape == BARS_FRAME && !is_frame(&bars, image, inside, hint)) continue;
    scene->bars = bars;
    scene->shade = inside;
  }
  return true;
}

// A pale or earthy colour shares its hue with skin and cloth, and is keyed by shape as grey is.
static bool is_keyed_by_hue(Pixel shade) {
  const int ample = 64;   // levels of tint
  const float pale = 160; // luma
  return tint_strength(shade) >= ample || (shade_has_screen_hue(shade) && yuv_of(vec_of(shade))[0] < pale);
}

bool scene_find(Scene *scene, const Image *image, Pixel hint, Error *error) {
  *scene = (Scene){.bars.area = image_rect(image), .width = image->width, .height = image->height};
  if (!find_inside_bars(scene, image, hint, error)) return false;
  if (scene->bars.shape == BARS_NONE && !shade_inside(&scene->bars, image, hint, &scene->shade, error))
    return false;
  scene->screen = is_keyed_by_hue(scene->shade);
  return true;
}

bool scene_find_again(Scene *scene, const Scene *earlier, const Image *image, Pixel hint, Error *error) {
  bool resized = earlier->width != image->width || earlier->height != image->height;
  bool barred = earlier->bars.shape != BARS_NONE;
  if (!earlier->shade || (barred && (resized || !bars_remain(&earlier->bars, image))))
    return scene_find(scene, image, hint, error);
  *scene = *earlier;
  if (!barred) scene->bars.area = image_rect(image);
  Shade shade = shade_find_again(image, scene->bars.area, earlier->shade);
  bool remains = shade.share >= 0.03f && (shade.clear == 0 || barred);
  scene->shade = shade.color;
  if (remains && (earlier->screen || barred || shade.share >= 0.9f)) return true;

  // What is left of a plain colour may be paint, or the bars of a clip that fades in from black.
  Scene anew;
  if (!scene_find(&anew, image, hint, error)) return false;
  if (!remains || (anew.shade && (anew.screen || anew.bars.shape != BARS_NONE))) *scene = anew;
  return true;
}

bool scene_excuse(const Image *image, Pixel hint, Error *error) {
  Shade commonest = shade_find(image, image_rect(image), 0);
  if (commonest.clear > 0) return true;
  char wanted[32] = "plain backdrop";
  if (hint)
    (void)snprintf(wanted, sizeof wanted, "backdrop like #%02x%02x%02x", pixel_channel(hint, 0),
                   pixel_channel(hint, 1), pixel_channel(hint, 2));
  Pixel found = commonest.color;
  return fail(error,
              "no %s round a figure; along the picture's edge the commonest colour is #%02x%02x%02x (%d%% of "
              "it). If that is the backdrop, give it as `color`. A photo or a full scene cannot be keyed: "
              "leave it out with `only`",
              wanted, pixel_channel(found, 0), pixel_channel(found, 1), pixel_channel(found, 2),
              (int)(commonest.share * 100));
}
