#include "stages/key/shade.h"

#include "core/tint.h"
#include "stages/key/color.h"

enum { PER_SIDE = 48, RINGS = 2, SAMPLES = 4 * PER_SIDE * RINGS, CANDIDATE_STEP = 5 };

// The levels by which two pixels of one unevenly lit backdrop may differ, and those of its very shade.
enum { SAME_BACKDROP = 40, SAME_SHADE = 12 };

enum { DULL = 48, BRIGHT = 90, GARISH = 120 }; // tints

static const Pixel SCREENS[] = {0xffff00ff, 0xff00ff00, 0xffff0000}; // magenta, green and blue

static Vec chroma_of(Pixel color) {
  Vec rgb = vec_of(color);
  return rgb - (rgb[0] + rgb[1] + rgb[2]) / 3;
}

static bool resembles(Pixel color, Pixel hint) {
  const int plain = 72; // levels, so that "white", "grey" and "black" between them name every grey
  if (!tint_vivid(hint)) return pixel_distance(color, hint) <= plain && tint_strength(color) < DULL;
  Vec a = chroma_of(color), b = chroma_of(hint);
  float along = vec_dot(a, b);
  const float widest = 0.64f; // the squared cosine of 37 degrees of hue
  return along > 0 && along * along >= widest * vec_dot(a, a) * vec_dot(b, b) && tint_vivid(color);
}

// Takes the outermost pixels and a ring a little way in, which a thin line round the picture misses.
static void sample_edge(const Image *image, Rect area, Pixel samples[SAMPLES]) {
  for (int ring = 0; ring < RINGS; ring++) {
    Rect rect = rect_grown(area, -ring * min_int(area.width, area.height) / 50);
    for (int i = 0; i < PER_SIDE; i++) {
      int x = rect.x + (2 * i + 1) * rect.width / (2 * PER_SIDE);
      int y = rect.y + (2 * i + 1) * rect.height / (2 * PER_SIDE);
      *samples++ = image_row(image, rect.y)[x];
      *samples++ = image_row(image, rect.y + rect.height - 1)[x];
      *samples++ = image_row(image, y)[rect.x];
      *samples++ = image_row(image, y)[rect.x + rect.width - 1];
    }
  }
}

static int count_near(const Pixel *samples, int count, Pixel color, int within) {
  int near = 0;
  for (int i = 0; i < count; i++) near += pixel_distance(samples[i], color) <= within;
  return near;
}

static Shade commonest(const Image *image, Rect area, Pixel hint, int within) {
  Pixel samples[SAMPLES];
  sample_edge(image, area, samples);
  int count = 0, clear = 0;
  for (int i = 0; i < SAMPLES; i++) {
    if (pixel_alpha(samples[i]) < 128)
      clear++;
    else if (!hint || (pixel_distance(samples[i], hint) <= within && resembles(samples[i], hint)))
      samples[count++] = samples[i];
  }
  Shade shade = {.clear = (float)clear / SAMPLES};
  int best = 0;
  for (int i = 0; i < count; i += CANDIDATE_STEP) {
    int near = count_near(samples, count, samples[i], SAME_BACKDROP);
    int score = near + count_near(samples, count, samples[i], SAME_SHADE);
    int tint = tint_vivid(hint) ? tint_strength(samples[i]) : 1;
    score *= tint * tint; // a backdrop is more vivid than a cloak of its hue
    if (score <= best) continue;
    best = score;
    shade.color = samples[i] | pixel_of(0, 0, 0, 255);
    shade.share = (float)near / SAMPLES;
  }
  return shade;
}

Shade shade_find(const Image *image, Rect area, Pixel hint) {
  return commonest(image, area, hint, 255);
}

Shade shade_find_again(const Image *image, Rect area, Pixel earlier) {
  return commonest(image, area, earlier, SAME_BACKDROP);
}

bool shade_has_screen_hue(Pixel shade) {
  for (int i = 0; i < 3; i++)
    if (resembles(shade, SCREENS[i])) return true;
  return false;
}

bool shade_is_screen(Pixel shade) {
  return shade_has_screen_hue(shade) && tint_strength(shade) >= BRIGHT;
}

bool shade_is_neutral(Pixel shade) {
  return vec_largest(chroma_of(shade)) <= SAME_SHADE;
}

const char *shade_name(Pixel shade) {
  static const char *const screens[] = {"magenta ", "green ", "blue "};
  for (int i = 0; i < 3; i++)
    if (resembles(shade, SCREENS[i])) return screens[i];
  if (!shade_is_neutral(shade)) return "";
  int level = pixel_channel(shade, 1);
  return level < 40 ? "black " : level > 230 ? "white " : "grey ";
}

// The usual screens are believed on a third of the edge, as a figure may run off the rest. A dull one, or
// any other colour, could be a sky or a wall, and has to surround the picture.
Pixel shade_guess(const Image *image) {
  const float third = 0.3f, nearly_all = 0.75f;
  Pixel best = 0;
  float best_score = 0;
  for (int i = 0; i < 3; i++) {
    Shade shade = shade_find(image, image_rect(image), SCREENS[i]);
    int tint = tint_strength(shade.color);
    float score = shade.share * (float)tint;
    if (tint < DULL || shade.share < (tint < BRIGHT ? nearly_all : third) || score <= best_score) continue;
    best = shade.color;
    best_score = score;
  }
  if (best) return best;
  Shade other = shade_find(image, image_rect(image), 0);
  return other.share >= nearly_all && tint_strength(other.color) >= GARISH ? other.color : 0;
}
