// Keeping frames of few colours apart from the rest, so that their pages are written with a palette.
#ifndef STAGES_PACK_PALETTES_H
#define STAGES_PACK_PALETTES_H

#include "codec/codec.h"
#include "stages/pack/groups.h"

// Sets `families[frame]` for the group's frames. Those with one positive number have at most 256 colours
// between them, and 0 is the rest. Families are kept only where trial encodings make the files smaller.
bool palettes_find_families(const Job *job, const Group *group, Rules rules, Encoding encoding, int *families,
                            Error *error);

#endif
