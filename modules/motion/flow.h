// Optical flow between two pictures of one size.
//
// A field "at a time" lies on the picture that is that far, from 0 to 1, between the two: what is at p there
// is at p - time * v in the first, and at p + (1 - time) * v in the second.
#ifndef MOTION_FLOW_H
#define MOTION_FLOW_H

#include "motion/field.h"

// Makes the field at a time. On failure it may still have to be freed.
bool flow_between(Field *flow, const Tones *first, const Tones *second, float time, Error *error);

// Improves a field at time 0 by whole pixels, patch by patch. It finds motion that the field has missed.
bool flow_match(Field *flow, const Tones *first, const Tones *second, Error *error);

// Improves a field that is within a pixel or so, and makes it smooth where the pictures say nothing.
bool flow_refine(Field *flow, const Tones *first, const Tones *second, float time, Error *error);

#endif
