// Scaling, with premultiplied alpha so that the colour under clear pixels never shows.
#ifndef CORE_RESAMPLE_H
#define CORE_RESAMPLE_H

#include "core/image.h"

typedef enum { FILTER_CUBIC, FILTER_LINEAR, FILTER_AREA, FILTER_NEAREST } Filter;

// The filters' names in the order of the enum, ended by NULL.
extern const char *const filter_names[];

// Stretches the source over the whole of a clear target.
bool resample(Image *target, const Image *source, Filter filter, Error *error);

#endif
