// Colour under alpha 0, so that filtering straight alpha gives no dark fringe.
#ifndef CORE_SPREAD_H
#define CORE_SPREAD_H

#include "core/image.h"

// Gives the clear pixels in a part of the page the colour of the nearest ink there. The caller owns the page.
bool spread_color(Image *page, Rect part, Error *error);

#endif
