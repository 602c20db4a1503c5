// Keys one frame.
#ifndef KEY_PICTURE_H
#define KEY_PICTURE_H

#include "stages/key/history.h"
#include "stages/key/scene.h"

// Measures how the figure on a plain backdrop is drawn, if there is one.
bool picture_style(Style *style, const Image *image, const Scene *scene, const KeySettings *settings,
                   Error *error);

// Fills `keyed`, and adds to `questions` what was in doubt. `settled` is NULL, or the questions of an earlier
// attempt at this frame with the answers that the clip gave.
bool picture_key(Keyed *keyed, const Image *image, const Scene *scene, const KeySettings *settings,
                 Questions *questions, const Questions *settled, Error *error);

#endif
