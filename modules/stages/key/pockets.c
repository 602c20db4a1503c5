// Finds the enclosed parts that have a plain backdrop's colour, and clears those that are gaps. Each is
// weighed alone, then by the paint near it, and the clip has the last word.
#include "stages/key/pocket.h"

enum { POINT = 64 }; // of evidence, in a plane

// The evidence below which a pocket is likely paint, and that below which it is not worth a report.
static const float LIKELY_PAINT = -1.5f, SURE_PAINT = -2.5f;

// Marks the bare or stained pixels that are still solid, but for lines: those of the figure's ink, or one
// pixel wide.
static void find_candidates(const Matte *matte, const Level *bare, int ink, Level *restrict mask) {
  int area = matte->planes.area, width = matte->planes.width;
  Level *restrict seeds = matte->scratch[1];
  const Level *kind = matte->kind,
              stained = (Level)(0.75f * matte_stain(matte) * matte_rarity(matte) * matte->blur);
  plane_filter(&matte->planes, FILTER_GROW, 1, matte->distance, seeds);
  for (int i = 0; i < area; i++)
    mask[i] = (Level)((bare[i] | (seeds[i] <= stained)) & (kind[i] == KIND_SOLID));
  if (ink) {
    plane_filter(&matte->planes, FILTER_SHRINK, ink, mask, mask);
    plane_filter(&matte->planes, FILTER_GROW, ink, mask, mask);
    return;
  }
  for (int i = 0; i < area - width - 1; i++)
    seeds[i] = (Level)(mask[i] & mask[i + 1] & mask[i + width] & mask[i + width + 1]);
  for (int i = width + 1; i < area - width - 1; i++)
    mask[i] = (Level)(seeds[i] | seeds[i - 1] | seeds[i - width] | seeds[i - width - 1]);
}

// In a line drawing, a gap is closed by one limb that crosses another, and so a line leads out of it. Gives
// the pixels of such lines their distance from the open backdrop, and the rest 0 or less.
static void find_seams(const Matte *matte, const Level *bare, Level *restrict seam) {
  const Level *contrast = matte->distance, *kind = matte->kind;
  Level *restrict shore = matte->scratch[1];
  plane_filter(&matte->planes, FILTER_GROW, 2, contrast, seam);
  plane_filter(&matte->planes, FILTER_SHRINK, 1, kind, shore);
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level line =
        (Level)((kind[i] == KIND_SOLID) & (bare[i] | ((Level)(4 * contrast[i]) < (Level)(3 * seam[i]))));
    shore[i] = (Level)(line & (shore[i] == KIND_CLEAR));
    seam[i] = (Level)(2 * shore[i] - line);
  }
  for (int next = 0, count = plane_list(&matte->planes, shore, matte->list); next < count; next++) {
    for (int side = 0, from = matte->list[next]; side < 4 && seam[from] < FULL; side++) {
      int to = from + matte->steps[side];
      if (seam[to] >= 0) continue;
      seam[to] = (Level)(seam[from] + 1);
      matte->list[count++] = to;
    }
  }
}

static int shortest_seam(const Patch *patch, const Level *seam) {
  int shortest = FULL;
  for (int i = 0; i < patch->area; i++)
    if (seam[patch->pixels[i]] > 0) shortest = min_int(shortest, seam[patch->pixels[i]]);
  return shortest < FULL ? shortest : 0;
}

// Takes the pockets out of `mask`, and gives each pixel of theirs its evidence in `own`, which is never 0.
static void weigh_alone(const Matte *matte, const Level *bare, Level *mask, Level *own) {
  Level *inside = matte->scratch[1], *seam = matte->scratch[4];
  bool inked = matte->style.outline > 0;
  Silhouette silhouette = {matte, bare};
  silhouette_measure(&silhouette);
  if (inked) find_seams(matte, bare, seam);
  for (int i = 0, area = matte->planes.area; i < area; i++) inside[i] = own[i] = 0;
  for (int at = 0; (at = plane_next(&matte->planes, mask, at)) >= 0;) {
    Patch patch = patch_gather(matte, mask, at, matte->list);
    patch_fill(&patch, inside, 1);
    float evidence = pocket_weigh(&silhouette, &patch, inside, inked ? shortest_seam(&patch, seam) : 0);
    patch_fill(&patch, inside, 0);
    patch_fill(&patch, own, (Level)((int)(POINT * evidence) | 1));
  }
}

// Marks the paint that has about the backdrop's colour. Lines and edges pass through it too, but are narrow.
static void find_kin(const Matte *matte, const Level *own, Level *restrict kin) {
  const Level *contrast = matte->distance, *kind = matte->kind;
  const Level near = (Level)(2 * matte_noise(matte) + 8 + 24 * matte_rarity(matte)); // levels
  const Level paint = (Level)(LIKELY_PAINT * POINT);
  const float neutral = 16; // levels of chroma
  int area = matte->planes.area;
  for (int i = 0; i < area; i++)
    kin[i] = (Level)((kind[i] == KIND_SOLID) & (contrast[i] <= near) & (own[i] == 0));
  plane_filter(&matte->planes, FILTER_SHRINK, 1 + matte->style.ink, kin, kin);
  for (int i = 0, count = plane_list(&matte->planes, kin, matte->list); i < count; i++) {
    Vec difference = matte_difference(matte, matte->list[i]);
    kin[matte->list[i]] = (Level)(fabsf(difference[1]) + fabsf(difference[2]) <= neutral);
  }
  for (int i = 0; i < area; i++) kin[i] = (Level)(kin[i] | (own[i] < paint));
}

// Beside other such paint, a pocket is likelier more of it: the second eye, or a cuff of the shirt.
static float weigh_kin(const Matte *matte, const Patch *patch, const Level *kin) {
  int width = matte->planes.width, count = 0, radius = 12 + (int)(2 * sqrtf((float)patch->area));
  Rect near = rect_intersection(rect_grown(patch->box, radius), (Rect){0, 0, width, matte->planes.height});
  int stride = 1 + near.height / 64;
  for (int y = near.y; y < near.y + near.height; y += stride)
    for (int x = near.x; x < near.x + near.width; x++) count += kin[y * width + x];
  return 0.7f - 2 * ramp((float)(count * stride) / (float)(patch->area + 30), 0.05f, 0.6f);
}

bool matte_find_pockets(const Matte *matte, const Level *bare) {
  enum { SMALLEST_SUSPECT = 9 }; // pixels; a smaller patch is a highlight or a dot of ink
  Level *mask = matte->scratch[0], *kin = matte->scratch[1], *own = matte->scratch[2];
  find_candidates(matte, bare, matte->style.ink, mask);
  if (plane_next(&matte->planes, mask, 0) < 0) return false;
  weigh_alone(matte, bare, mask, own);
  find_kin(matte, own, kin);
  bool any = false;
  for (int at = 0; (at = plane_next(&matte->planes, own, at)) >= 0;) {
    float alone = (float)own[at] / POINT;
    Patch patch = patch_gather(matte, own, at, matte->list);
    float evidence = alone + weigh_kin(matte, &patch, kin);
    bool suspect = patch.area >= SMALLEST_SUSPECT && alone > SURE_PAINT;
    if (!patch_is_gap(matte, &patch, evidence, patch.area, suspect)) continue;
    patch_fill(&patch, matte->kind, KIND_CLEAR);
    any = true;
  }
  return any;
}
