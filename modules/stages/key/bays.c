// Line art leaves breaks in its outlines, through which a white backdrop would run into a white sleeve. So a
// bay with a narrow mouth is paint if most of its shore is only a line.
#include "stages/key/patch.h"

enum { PAINT, OPEN, INLAND }; // what a pixel is; the last two have about the backdrop's colour

// The evidence that a bay is paint. `line` is the widest outline, in pixels.
static float paint_evidence(const Matte *matte, const Patch *bay, const Level *land, int line) {
  int border = 0, lined = 0, mouth = 0;
  for (int i = 0; i < bay->area; i++) {
    for (int side = 0; side < 4; side++) {
      int step = matte->steps[side], at = bay->pixels[i] + step, depth = 0;
      if (land[at] == INLAND) continue;
      for (; depth < line && land[at] == PAINT && matte->kind[at] != KIND_BEYOND; depth++) at += step;
      border++;
      mouth += depth == 0;
      lined += depth > 0 && land[at] == OPEN;
    }
  }
  return 20 * ((float)(lined - mouth) / (float)(border + 1) - 0.35f);
}

static bool is_flooded(const Matte *matte, const Patch *bay) {
  for (int i = 0; i < bay->area; i++)
    if (matte->kind[bay->pixels[i]] == KIND_CLEAR) return true;
  return false;
}

void matte_close_bays(const Matte *matte, Level *bare) {
  if (matte_is_dark(matte) || matte_rarity(matte) > 0.5f || matte->settings->pockets == POCKETS_CLEAR) return;
  Level *restrict mask = matte->scratch[0], *restrict land = matte->scratch[1],
                  *restrict pale = matte->scratch[2], *kind = matte->kind;
  const Level *contrast = matte->distance, faint = (Level)matte_stain(matte);
  int area = matte->planes.area,
      mouth = clamp_int((int)sqrtf((float)area) / 64, 2, MATTE_FRINGE - 2); // its radius
  for (int i = 0; i < area; i++) pale[i] = (Level)((kind[i] != KIND_SOLID) | (contrast[i] <= faint));
  plane_filter(&matte->planes, FILTER_SHRINK, mouth, pale, mask);
  matte_find_outside(matte, mask, land);
  if (plane_next(&matte->planes, mask, 0) < 0) return; // no bay is wider than a mouth
  plane_filter(&matte->planes, FILTER_GROW, mouth, land, land);
  for (int i = 0; i < area; i++) {
    land[i] = (Level)(((kind[i] == KIND_BEYOND) | !pale[i]) ? PAINT : land[i] ? OPEN : INLAND);
    mask[i] = (Level)(land[i] == INLAND);
  }
  for (int at = 0; (at = plane_next(&matte->planes, mask, at)) >= 0;) {
    Patch bay = patch_gather(matte, mask, at, matte->list);
    if (bay.area < 12 * mouth * mouth || !is_flooded(matte, &bay)) continue;
    if (!patch_ask(matte, &bay, TOPIC_BAY, paint_evidence(matte, &bay, land, mouth + 2))) continue;
    patch_fill(&bay, kind, KIND_SOLID);
    patch_fill(&bay, bare, 0);
  }
}
