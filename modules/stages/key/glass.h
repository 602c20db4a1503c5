// Tells glass from paint with a screen's tint. Glass has a sharp edge, and so is not taken for smoke.
#ifndef KEY_GLASS_H
#define KEY_GLASS_H

#include "stages/key/patch.h"

float glass_evidence(const Matte *matte, const Patch *patch);

// Carries the veil on from the pixels in `glass` through all that is more or less of the same colour.
void glass_extend(const Matte *matte, const Level *glass);

#endif
