// No one sign tells a gap from paint, so each adds to the evidence.
#include "stages/key/pocket.h"

static int bin_of(Pixel pixel) {
  int bin = 0;
  for (int c = 0; c < 3; c++) bin = bin * SHADES + pixel_channel(pixel, c) * SHADES / 256;
  return bin;
}

// Goes up to `steps` pixels on, and stops at the window's edge.
static int walk(const Matte *matte, int at, int step, int steps) {
  for (; steps > 0 && matte->kind[at + step] != KIND_BEYOND; steps--) at += step;
  return at;
}

void silhouette_measure(Silhouette *silhouette) {
  const Matte *matte = silhouette->matte;
  const Level *kind = matte->kind;
  Level *restrict shore = matte->scratch[1];
  int area = matte->planes.area, solid = 0;
  plane_filter(&matte->planes, FILTER_SHRINK, 1, kind, shore);
  for (int i = 0; i < area; i++) {
    solid += kind[i] == KIND_SOLID;
    shore[i] = (Level)((kind[i] == KIND_SOLID) & (shore[i] == KIND_CLEAR));
  }
  silhouette->size = 1 + (int)sqrtf((float)solid);
  silhouette->depths[0] = 2;
  silhouette->depths[1] = 4 + silhouette->size / 100;
  for (int i = 0, count = plane_list(&matte->planes, shore, matte->list); i < count; i++) {
    for (int side = 0; side < 4; side++) {
      int step = matte->steps[side], from = matte->list[i] - step;
      if (kind[from] != KIND_CLEAR) continue;
      silhouette->samples++;
      for (int bank = 0; bank < BANKS; bank++)
        silhouette->colors[bank][bin_of(matte->seen[walk(matte, from, step, silhouette->depths[bank])])]++;
    }
  }
}

// What lies round a pocket, as shares of its border.
typedef struct {
  float foreign; // a colour that the silhouette has not
  float soft;    // no edge: the colour drifts into paint
  float crossed; // paint that is lighter than the backdrop on one side, and darker on the other
  float lined;   // only a dark line, with the backdrop's colour behind it again
  float cut;     // the picture's edge
  float wall;    // not a share: the way to the open backdrop where it is short, in pixels
} Border;

static bool is_dark_line(const Silhouette *silhouette, int from, int step) {
  const Matte *matte = silhouette->matte;
  float darkest = 0;
  for (int depth = 0, at = from + step; depth < 4 + silhouette->size / 40; depth++, at += step) {
    if (matte->kind[at] == KIND_BEYOND) return false;
    Vec difference = matte_difference(matte, at);
    if (silhouette->bare[at] && darkest < -64) return true;
    if (fabsf(difference[1]) + fabsf(difference[2]) > 20) return false;
    darkest = min_float(darkest, difference[0]);
  }
  return false;
}

static int wall_length(const Silhouette *silhouette, int from, int step) {
  const Level *kind = silhouette->matte->kind;
  for (int length = 0, at = from + step; length < silhouette->size; length++, at += step)
    if (kind[at] != KIND_SOLID) return kind[at] == KIND_CLEAR ? length : silhouette->size;
  return silhouette->size;
}

static Border measure_border(const Silhouette *silhouette, const Patch *patch, const Level *inside) {
  enum { WALLS = 256 };
  const Matte *matte = silhouette->matte;
  Border border = {0};
  int count = 0, walls[WALLS] = {0}, lighter = 0, darker = 0;
  for (int i = 0; i < patch->area; i++) {
    for (int side = 0, at = patch->pixels[i]; side < 4; side++) {
      int step = matte->steps[side];
      if (inside[at + step]) continue;
      count++;
      border.cut += matte->kind[at + step] == KIND_BEYOND;
      int strongest = at, foreign = 0;
      for (int depth = 1; depth <= silhouette->depths[1]; depth++) {
        int there = walk(matte, at, step, depth);
        if (matte->distance[there] > matte->distance[strongest]) strongest = there;
      }
      border.soft += (float)matte->distance[strongest] < 3 * matte_noise(matte) + 8;
      float luma = matte_difference(matte, walk(matte, at, step, 2))[0];
      lighter += luma > 16;
      darker += luma < -16;
      for (int bank = 0; bank < BANKS; bank++) {
        int bin = bin_of(matte->seen[walk(matte, at, step, silhouette->depths[bank])]);
        foreign |= 400 * silhouette->colors[bank][bin] <= silhouette->samples;
      }
      border.foreign += (float)foreign;
      border.lined += is_dark_line(silhouette, at, step);
      walls[min_int(wall_length(silhouette, at, step) * WALLS / silhouette->size, WALLS - 1)]++;
    }
  }
  int bin = 0;
  for (int seen = walls[0]; 8 * seen < count; seen += walls[bin]) bin++;
  float all = (float)count;
  return (Border){border.foreign / all,
                  (border.soft - border.cut) / all,
                  (float)min_int(lighter, darker) / all,
                  border.lined / all,
                  border.cut / all,
                  (float)(bin * silhouette->size) / WALLS};
}

// Eyes and buttons are round. A gap has corners where two limbs cross.
typedef struct {
  float fullness; // its area over that of the ellipse with the same moments: 0.83 for a triangle
  float length;   // of that ellipse over its width
  float pupil;    // the dark pixels that it holds between its own, over its area
} Shape;

static int count_pupil(const Matte *matte, const Patch *patch, const Level *inside, int along, int across) {
  Rect box = patch->box;
  int lines = along == 1 ? box.height : box.width, length = along == 1 ? box.width : box.height, held = 0;
  for (int line = 0, start = box.y * matte->planes.width + box.x; line < lines; line++, start += across) {
    int dark = -1;
    for (int i = 0, at = start; i < length; i++, at += along) {
      if (inside[at]) held += max_int(dark, 0), dark = 0;
      if (!inside[at] && dark >= 0) dark += matte->distance[at] > 96;
    }
  }
  return held;
}

static Shape measure_shape(const Matte *matte, const Patch *patch, const Level *inside) {
  int width = matte->planes.width;
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0, area = patch->area;
  for (int i = 0; i < patch->area; i++) {
    int u = patch->pixels[i] % width - patch->box.x, v = patch->pixels[i] / width - patch->box.y;
    x += u, y += v, xx += (double)u * u, xy += (double)u * v, yy += (double)v * v;
  }
  x /= area, y /= area;
  xx = xx / area - x * x + 1.0 / 12, xy = xy / area - x * y, yy = yy / area - y * y + 1.0 / 12;
  double root = sqrt(xx * yy - xy * xy), half = (xx + yy) / 2;
  Shape shape = {(float)(area / (4 * M_PI * root)),
                 (float)((half + sqrt(fmax(half * half - root * root, 0))) / root)};
  if (shape.fullness > 0.2f) // else the box is mostly something else, and slow to search
    shape.pupil = (float)max_int(count_pupil(matte, patch, inside, 1, width),
                                 count_pupil(matte, patch, inside, width, 1)) /
                  (float)area;
  return shape;
}

// How far the pocket's mean colour lies from the backdrop's, in what noise and coding could explain.
static float measure_miss(const Matte *matte, const Patch *patch, const Level *inside) {
  Vec sums[2] = {{0}};
  int rim = 1 + (int)matte->style.outline;
  for (int i = 0, width = matte->planes.width; i < patch->area; i += patch_stride(patch, 1024)) {
    int at = patch->pixels[i];
    bool inner = at >= rim * width && at + rim * width < matte->planes.area && inside[at - rim] &&
                 inside[at + rim] && inside[at - rim * width] && inside[at + rim * width];
    sums[inner] += matte_difference(matte, at) + (Vec){0, 0, 0, 1};
  }
  Vec sum = sums[1][3] >= 4 ? sums[1] : sums[0] + sums[1];
  Vec mean = sum / sum[3] * (Vec){1, 1 - 0.6f * matte->blur, 1 - 0.6f * matte->blur};
  // Paint is often pure white, and a backdrop only nearly so.
  bool purer = mean[0] > 0 && !matte_is_dark(matte);
  if (purer) mean[0] *= 2 - matte_rarity(matte);
  float noise = matte->backdrop->noise, edges = (2 + 10 * matte->blur) / sqrtf(sum[3]);
  return vec_length(mean) / (0.3f + 0.4f * noise + (1.2f + matte_rarity(matte)) * matte->blur + edges);
}

// Each sign starts to count at the first number of its ramp, and has its whole weight at the second.
float pocket_weigh(const Silhouette *silhouette, const Patch *patch, const Level *inside, int seam) {
  const Matte *matte = silhouette->matte;
  Border border = measure_border(silhouette, patch, inside);
  Shape shape = measure_shape(matte, patch, inside);
  float size = sqrtf((float)patch->area), wall = seam ? min_float(border.wall, (float)seam) : border.wall;
  float large = ramp(size / (float)silhouette->size, 0.12f, 0.3f), compact = ramp(shape.length, 2.8f, 1.8f);

  // It has the backdrop's very colour, which says more where that is rare or there is much of it.
  float evidence = 1.5f + 1.5f * matte_rarity(matte) * ramp(size, 3, 8) + large;
  evidence -= 4 * ramp(measure_miss(matte, patch, inside), 0.9f, 2.8f);
  evidence -= 2 * ramp(size, 4, 2);

  // A gap has the same edge as the figure's outside.
  evidence -= 4 * ramp(border.foreign, 0.15f, 0.7f);
  evidence -= (matte->style.outline > 0 ? 1 : 4) * ramp(border.soft, 0.1f, 0.5f); // ink has no edge to black
  evidence -= 3 * ramp(border.crossed, 0.1f, 0.3f) * ramp(size, 10, 5);
  evidence -= 5 * ramp(border.lined, 0.45f, 0.8f);

  // Only a limb lies between it and the open backdrop.
  if (matte->style.outline > 0) evidence += seam ? 0.5f : -1.5f;
  evidence -= 3 * ramp(wall / (size + 2), 0.7f, 3);

  // It is no button, and no eye.
  evidence -= 1.5f * compact * ramp(shape.fullness, 0.93f, 0.98f) * ramp(size, 3, 6) * (1 - large);
  return evidence - 3 * compact * ramp(shape.pupil, 0.03f, 0.12f) * (1 - large / 2);
}
