// Clears the faint marks on a plain backdrop: grain, a codec's blots, and the smears that a generator leaves
// beside a limb that moves. Paint of so faint a colour has an edge, and they have none.
#include "stages/key/patch.h"

enum { SPECK = 200 }; // pixels; an area too small to show whether it has an edge

// A patch's border, in pixel sides.
typedef struct {
  int open;   // on the backdrop
  int sharp;  // of that: with a step
  int closed; // on plain paint
} Border;

static Border measure_border(const Matte *matte, const Patch *patch, const Level *strongest, int faint) {
  const Level *kind = matte->kind, *contrast = matte->distance;
  Border border = {0};
  int noise = (int)matte_noise(matte);
  for (int i = 0; i < patch->area; i++) {
    for (int side = 0, at = patch->pixels[i]; side < 4; side++) {
      int step = matte->steps[side], to = at + step;
      border.closed += kind[to] == KIND_SOLID && strongest[to] > faint;
      if (kind[to] != KIND_CLEAR) continue;
      border.open++;
      border.sharp +=
          max_int(contrast[at], contrast[at - step]) - min_int(contrast[to], contrast[to + step]) > noise + 2;
    }
  }
  return border;
}

// A smear may fill the end of a crevice, and so have little open border. But so may a white sleeve whose
// outline is broken.
static bool is_smear(const Matte *matte, const Patch *patch, Border border) {
  float enclosed = 1 + 12 * matte_rarity(matte);
  return patch->area <= matte->planes.area / 25 + SPECK && 2 * border.sharp < border.open &&
         enclosed * (float)border.open > (float)border.closed;
}

bool matte_clear_stains(const Matte *matte, bool smears) {
  Level *restrict mask = matte->scratch[0], *strongest = matte->scratch[1], *kind = matte->kind;
  const Level faint = (Level)matte_stain(matte);
  bool any = false;
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->distance, strongest);
  for (int i = 0, area = matte->planes.area; i < area; i++)
    mask[i] = (Level)((kind[i] == KIND_SOLID) & (strongest[i] <= faint));
  for (int at = 0; (at = plane_next(&matte->planes, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list);
    Border border = measure_border(matte, &patch, strongest, faint);
    bool speck = patch.area <= SPECK && border.open > border.closed;
    if (!speck && !(smears && is_smear(matte, &patch, border))) continue;
    patch_fill(&patch, kind, KIND_CLEAR);
    any = true;
  }
  return any;
}
