// Finds what is seen through. Colour cannot tell magenta paint from smoke over magenta, so shape does:
// smoke and glow fade into the backdrop and a shadow only darkens it, while paint lies behind an edge.
#include "stages/key/patch.h"

enum {
  FAINT = PERCENT(20),    // below this cover, a pixel that touches the backdrop is never paint
  UNTINTED = PERCENT(91), // purity
  VISIBLE = 24,           // pixels; a smaller patch cannot be followed from frame to frame
  BUDGET = 16,            // what a veil may spend on its way in from the backdrop
};

// What is known of each pixel, in the matte's scratch planes.
typedef struct {
  const Matte *matte;
  Level *cost;     // of the cheapest way to it
  Level *verdict;  // on its patch
  Level *thinnest; // the least cover within four pixels
} Veils;

enum { NARROW, UNJUDGED, PAINT, SEEN_THROUGH };

// How quickly the picture changes at a pixel, as a share of the whole range for each pixel.
static float steepness(const Matte *matte, int at) {
  int width = matte->planes.width;
  const Level *cover = matte->cover + at;
  const Pixel *seen = matte->seen + at;
  int across = max_int(abs(cover[1] - cover[-1]), FULL / 256 * pixel_distance(seen[1], seen[-1]));
  int down =
      max_int(abs(cover[width] - cover[-width]), FULL / 256 * pixel_distance(seen[width], seen[-width]));
  return (float)(2 * max_int(across, down) + min_int(across, down)) / (4 * FULL);
}

// How far a colour lies from every shadow that could fall on the backdrop, in levels.
static float off_shadow(const Matte *matte, int at) {
  Vec seen = vec_of(matte->seen[at]), behind = vec_of(matte->behind[at]);
  return vec_largest(seen - min_float(vec_share(seen, behind), 1) * behind);
}

// The share of the budget that it takes to cross an edge: none into a shadow, and more out of one.
static float edge_price(const Matte *matte, int from, int to) {
  float edge = steepness(matte, to) - 0.1f;
  if (edge <= 0) return 0;
  float off = off_shadow(matte, to), price = 6.5f * edge * ramp(off, 8, 20);
  if (matte->cover[from] >= FAINT) price += 0.03f * max_float(off - off_shadow(matte, from) - 8, 0);
  return price;
}

// Thickening gently is free. A veil pays for an edge, for thinning out again as it does behind an outline,
// and, until it is known to be smoke, for going on level where no tint is left.
static int toll(const Matte *matte, int from, int to, bool in_smoke) {
  int cover = matte->cover[to];
  if (cover > (in_smoke ? FULL : PERCENT(125))) return BUDGET;
  if (cover < FAINT && matte->cover[from] < FAINT) return 0;
  float rise = (float)(cover - matte->cover[from]) / FULL, price = 8 * max_float(-rise - 0.024f, 0);
  if (cover >= FAINT) price += edge_price(matte, from, to);
  if (cover >= FAINT && !in_smoke && matte->purity[to] > UNTINTED) price += 15 * max_float(0.005f - rise, 0);
  return (int)(BUDGET * price);
}

// Finds the cheapest way from the `queued` pixels to each other one, and makes a veil of those within the
// budget. A pixel is in the queue at most once, so the list can hold it as a ring.
static void flood(const Veils *veils, Level *queued, bool in_smoke) {
  const Matte *matte = veils->matte;
  Level *cost = veils->cost;
  int area = matte->planes.area, *queue = matte->list, tail = plane_list(&matte->planes, queued, queue);
  for (int head = 0; head != tail; head = head + 1 < area ? head + 1 : 0) {
    int from = queue[head];
    queued[from] = false;
    for (int side = 0; side < 4; side++) {
      int to = from + matte->steps[side];
      int total = cost[to] > cost[from] ? cost[from] + toll(matte, from, to, in_smoke) : BUDGET;
      if (total >= cost[to]) continue;
      cost[to] = (Level)total;
      matte->kind[to] = KIND_VEIL;
      if (in_smoke) veils->verdict[to] = SEEN_THROUGH;
      if (queued[to]) continue;
      queued[to] = true;
      queue[tail] = to;
      tail = tail + 1 < area ? tail + 1 : 0;
    }
  }
}

static void spread_from_backdrop(const Veils *veils) {
  const Matte *matte = veils->matte;
  const Level *kind = matte->kind;
  Level *restrict cost = veils->cost, *restrict shore = veils->verdict;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++) cost[i] = (Level)(kind[i] == KIND_SOLID ? BUDGET : 0);
  plane_filter(&matte->planes, FILTER_GROW, 1, cost, shore);
  for (int i = 0; i < area; i++) shore[i] = (Level)((shore[i] > 0) & (kind[i] <= KIND_VEIL));
  flood(veils, shore, false);
}

// Where a veil's budget ran out in the midst of smoke, it would end in a step, with tinted pockets behind.
// So it goes on from the smoke that it reached for free, with too little to spend on a figure's edge.
static void spread_from_smoke(const Veils *veils) {
  Level *restrict smoke = veils->matte->planes.spare, *restrict cost = veils->cost;
  const Level *verdict = veils->verdict;
  for (int i = 0, area = veils->matte->planes.area; i < area; i++) {
    Level spent = cost[i], again = (Level)(spent == 0 ? BUDGET * 3 / 4 : BUDGET);
    smoke[i] = (Level)((verdict[i] == SEEN_THROUGH) & (spent == 0));
    cost[i] = (Level)(verdict[i] == SEEN_THROUGH ? again : spent);
  }
  flood(veils, smoke, true);
}

// A connected stretch of veil that is neither faint nor narrow. Its pixels are the first in the list.
typedef struct {
  int area, border;
  int soft, hard;  // of the border: where it fades out, and where it ends abruptly by the backdrop
  int outlined;    // of the hard border: where it grows denser before it ends
  float steepness; // summed over the soft border
} Stretch;

static void add_border(const Veils *veils, Stretch *patch, int inside, int step) {
  const Matte *matte = veils->matte;
  int outside = inside + step;
  float slope = steepness(matte, outside);
  bool fades = veils->thinnest[inside] < FAINT && matte->cover[outside] < PERCENT(34);
  bool gently = slope < min_float(0.15f, 0.4f * (float)matte->cover[inside] / FULL);
  patch->border++;
  if (fades && gently && veils->cost[outside] <= BUDGET / 3) {
    patch->soft++;
    patch->steepness += slope;
  } else if (veils->thinnest[inside] < FAINT / 2) {
    patch->hard++;
    patch->outlined +=
        max_int(matte->distance[outside], matte->distance[outside + step]) > matte->distance[inside] + 12;
  }
}

static Stretch gather(const Veils *veils, int first) {
  const Matte *matte = veils->matte;
  Stretch patch = {0};
  veils->verdict[first] = PAINT;
  matte->list[patch.area++] = first;
  for (int next = 0; next < patch.area; next++) {
    for (int side = 0, at = matte->list[next]; side < 4; side++) {
      int to = at + matte->steps[side];
      if (veils->verdict[to] == NARROW && matte->kind[to] != KIND_BEYOND)
        add_border(veils, &patch, at, to - at);
      if (veils->verdict[to] != UNJUDGED) continue;
      veils->verdict[to] = PAINT;
      matte->list[patch.area++] = to;
    }
  }
  return patch;
}

// A few thousand of a patch's pixels tell as much as all of them.
static int sampling(const Stretch *patch) {
  return 1 + patch->area / 2048;
}

// Smoke and glow fade out along most of their border. Paint with a blurred edge does too, but more quickly,
// and from a plateau.
static bool is_smoke(const Matte *matte, const Stretch *patch) {
  if (patch->soft < patch->hard || 5 * patch->soft < patch->border) return false;
  float edge = patch->steepness / (float)max_int(patch->soft, 1);
  int flat = 0, samples = 0;
  for (int i = 0; i < patch->area; i += sampling(patch), samples++)
    flat += steepness(matte, matte->list[i]) < edge / 4;
  return (float)flat <= (1 - 0.6f * ramp(edge, 0.04f, 0.09f)) * (float)samples;
}

// A shadow meets the backdrop with no outline, and has almost no colour of its own. Nearly opaque dark paint
// looks like a deep shadow and loses more by the mistake, so it gets the benefit of the doubt.
static bool is_shadow(const Matte *matte, const Stretch *patch) {
  int open = patch->soft + patch->hard, samples = 0;
  if (7 * open < patch->border || 3 * patch->outlined > open) return false;
  float cover = 0, off = 0;
  for (int i = 0; i < patch->area; i += sampling(patch), samples++) {
    cover += (float)matte->cover[matte->list[i]] / FULL;
    off += off_shadow(matte, matte->list[i]);
  }
  cover /= (float)samples;
  return off / (float)samples < 2.5f + matte->backdrop->noise + 15 * min_float(cover, 2 * (0.75f - cover));
}

static void judge(const Veils *veils, int topic, bool (*is_seen_through)(const Matte *, const Stretch *)) {
  const Matte *matte = veils->matte;
  for (int i = 0; (i = plane_next(&matte->planes, veils->verdict, i)) >= 0; i++) {
    if (veils->verdict[i] != UNJUDGED) continue;
    Stretch patch = gather(veils, i);
    bool seen_through = is_seen_through(matte, &patch);
    if (patch.area >= VISIBLE) {
      Patch whole = patch_of(matte, matte->list, patch.area);
      seen_through = patch_ask(matte, &whole, topic, seen_through ? 1 : -1);
    }
    if (!seen_through) continue;
    for (int j = 0; j < patch.area; j++) veils->verdict[matte->list[j]] = SEEN_THROUGH;
  }
}

// A shadow often makes one patch with the dark or tinted paint that it touches, so it is judged again alone.
static void single_out_shadows(const Veils *veils) {
  const Matte *matte = veils->matte;
  for (int i = 0, count = plane_list(&matte->planes, veils->verdict, matte->list); i < count; i++) {
    int at = matte->list[i];
    if (veils->verdict[at] != PAINT) continue;
    bool shady = matte->cover[at] < PERCENT(80) && off_shadow(matte, at) < 18 + matte->backdrop->noise;
    veils->verdict[at] = (Level)(shady ? UNJUDGED : NARROW);
  }
}

// Marks the patches as UNJUDGED, and says whether there is one. The frame's edge does not narrow them.
static bool find_patches(const Veils *veils) {
  const Matte *matte = veils->matte;
  const Level *kind = matte->kind, *cover = matte->cover;
  Level *restrict verdict = veils->verdict, any = 0;
  int area = matte->planes.area;
  for (int i = 0; i < area; i++)
    verdict[i] = (Level)(((kind[i] == KIND_VEIL) & (cover[i] >= FAINT)) | (kind[i] == KIND_BEYOND));
  plane_filter(&matte->planes, FILTER_SHRINK, 1, verdict, verdict);
  for (int i = 0; i < area; i++) {
    verdict[i] = (Level)(verdict[i] & (kind[i] != KIND_BEYOND));
    any = (Level)(any | verdict[i]);
  }
  return any;
}

// One weak spot in an outline lets a veil into all the paint behind it. So what is more than faint, or lies
// behind such, is taken back unless its patch as a whole looks like smoke or a shadow.
static void take_back_paint(const Veils *veils) {
  const Matte *matte = veils->matte;
  if (find_patches(veils) && matte->settings->translucent != TRANSLUCENT_NONE) {
    plane_filter(&matte->planes, FILTER_SHRINK, 4, matte->cover, veils->thinnest);
    judge(veils, TOPIC_SMOKE, is_smoke);
    spread_from_smoke(veils);
    single_out_shadows(veils);
    judge(veils, TOPIC_SHADOW, is_shadow);
    plane_filter(&matte->planes, FILTER_GROW, 3, veils->verdict, veils->verdict);
  }
  const Level *cover = matte->cover, *cost = veils->cost, *verdict = veils->verdict;
  Level *restrict kind = matte->kind;
  for (int i = 0, area = matte->planes.area; i < area; i++) {
    Level paint = (Level)((kind[i] == KIND_VEIL) & ((cover[i] >= FAINT) | (cost[i] > 0)) &
                          (verdict[i] != SEEN_THROUGH));
    kind[i] = (Level)(paint ? KIND_SOLID : kind[i]);
  }
}

void matte_find_veils(const Matte *matte) {
  if (matte->settings->translucent == TRANSLUCENT_ALL) {
    for (int i = 0; i < matte->planes.area; i++)
      if (matte->kind[i] == KIND_SOLID && matte->purity[i] < PERCENT(94)) matte->kind[i] = KIND_VEIL;
    return;
  }
  Veils veils = {matte, matte->scratch[0], matte->scratch[1], matte->scratch[2]};
  spread_from_backdrop(&veils);
  take_back_paint(&veils);
}
