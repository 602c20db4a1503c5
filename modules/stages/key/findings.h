// What the report says of the key: the backdrops that it found, and where some may be left.
#ifndef KEY_FINDINGS_H
#define KEY_FINDINGS_H

#include "stages/key/keyed.h"
#include "stages/key/scene.h"

enum { FINDINGS_BACKDROPS = 4 };

typedef struct {
  Pixel shades[FINDINGS_BACKDROPS]; // the first few that differ plainly
  int shade_count;
  BarsShape bars; // the fullest
  float outline;  // the widest that was restored
  int suspect_frames;
  int most_suspects; // in one frame
  size_t worst;      // the step's mark of that frame's largest patch
} Findings;

// Takes in a keyed frame, and marks its suspect patches on the step.
bool findings_add(Findings *findings, Step *step, const Frame *frame, const Scene *scene, const Keyed *keyed,
                  Error *error);

// Writes the step's notes.
void findings_tell(const Findings *findings, Step *step);

#endif
