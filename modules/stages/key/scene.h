// Settles what lies behind the figure: which backdrop, and which bars round it.
#ifndef KEY_SCENE_H
#define KEY_SCENE_H

#include "stages/key/bars.h"
#include "stages/key/keyed.h"

typedef struct {
  Pixel shade; // solid; 0 if there is no backdrop
  bool screen; // it is vivid, so its hue tells it from the figure
  Bars bars;
  Style style;       // of the clip, if it is known
  int width, height; // of the image
} Scene;

// By this image alone. `hint` is the colour that the user named, or 0.
bool scene_find(Scene *scene, const Image *image, Pixel hint, Error *error);

// For a later frame of a clip, in which the figure may hide nearly all of what an earlier one showed.
bool scene_find_again(Scene *scene, const Scene *earlier, const Image *image, Pixel hint, Error *error);

// The part of the image that is to be keyed: inside the bars, and with any dither taken off its backdrop,
// whose colour then goes to `shade`.
bool scene_picture(const Bars *bars, const Image *image, Image *picture, Pixel *shade, Error *error);

// For an image with no backdrop: true if it is cut out already, else an error that says what to do.
bool scene_excuse(const Image *image, Pixel hint, Error *error);

#endif
