#include "motion/morph.h"

#include <stdlib.h>
#include <string.h>

#include "motion/flow.h"

// Motion is measured on at most this many pixels, which bounds its time and memory at any picture size.
enum { MOST_MEASURED = 150000 };
// The part that changes is measured with a margin of this many pixels. An eighth of that part's length is as
// far as a stray edge is looked for, within these bounds.
enum { MARGIN = 16, LEAST_REACH = 4, MOST_REACH = 96 };

// A difference of fewer levels is a codec's noise.
#define CHANGED 12.0f
// A shift of fewer pixels is not made, so that what stands still keeps its bytes.
#define STILL 0.06f

static Rect changing_part(const Image *first, const Image *second) {
  int left = first->width, top = first->height, right = 0, bottom = 0;
  for (int y = 0; y < first->height; y++) {
    const Pixel *a = image_row(first, y), *b = image_row(second, y);
    for (int x = 0; x < first->width; x++) {
      if (a[x] == b[x] || tone_distance(tone_of(a[x]), tone_of(b[x])) < CHANGED) continue;
      left = min_int(left, x);
      right = max_int(right, x + 1);
      top = min_int(top, y);
      bottom = y + 1;
    }
  }
  Rect part = {left, top, right - left, bottom - top};
  return rect_empty(part) ? (Rect){0} : rect_intersection(rect_grown(part, MARGIN), image_rect(first));
}

static Tone cubic_weights(float t) {
  return (Tone){((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t, (t - 1) * t * t} /
         2;
}

// A cubic keeps edges as sharp as they were. Its alpha is held within that of the nearest four pixels, or it
// would ring: solid paint would turn translucent, and clear pixels visible.
static Pixel sample(const Image *image, Vector place) {
  float px = clamp_float(place[0], 0, (float)(image->width - 1));
  float py = clamp_float(place[1], 0, (float)(image->height - 1));
  int x = (int)px, y = (int)py, low = 255, high = 0;
  for (int corner = 0; corner < 4; corner++) {
    int alpha = pixel_alpha(image_get(image, x + corner % 2, y + corner / 2));
    low = min_int(low, alpha);
    high = max_int(high, alpha);
  }
  if (!high) return 0;
  Tone across = cubic_weights(px - (float)x), down = cubic_weights(py - (float)y), sum = {0};
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++)
      sum += tone_of(image_get(image, x - 1 + column, y - 1 + row)) * (across[column] * down[row]);
  if (sum[3] < 0.5f) return image_get(image, nearest_int(px), nearest_int(py));
  return tone_pixel(sum * (clamp_float(sum[3], (float)low, (float)high) / sum[3]));
}

typedef struct {
  Rect part;
  int factor; // pixels of the part to one of the field
  Field flow;
  bool crisp; // pixels are moved whole and never mixed
} Motion;

static bool measure(Motion *motion, const Image *first, const Image *second, float time, Error *error) {
  Rect part = motion->part;
  if (rect_empty(part)) return true;
  int factor = 1;
  while ((int64_t)part.width * part.height > (int64_t)MOST_MEASURED * factor * factor) factor++;
  motion->factor = factor;
  Tones a = {0}, b = {0};
  bool done = tones_of(&a, first, part, factor, error) && tones_of(&b, second, part, factor, error) &&
              flow_between(&motion->flow, &a, &b, time, error);
  free(a.at);
  free(b.at);
  return done;
}

// Each pixel is fetched from `share` of its vector away.
static bool warp(Image *warped, const Image *image, const Motion *motion, float share, Error *error) {
  if (!image_new_raw(warped, image->width, image->height, error)) return false;
  memcpy(warped->pixels, image->pixels, image_area(image) * sizeof(Pixel));
  Rect part = motion->part;
  float factor = (float)motion->factor;
  for (int y = part.y; y < part.y + part.height; y++) {
    for (int x = part.x; x < part.x + part.width; x++) {
      Vector in_field = (vector_at(x - part.x, y - part.y) + 0.5f) / factor - 0.5f;
      Vector shift = field_sample(&motion->flow, in_field) * (factor * share),
             place = vector_at(x, y) + shift;
      if (vector_length(shift) < STILL) continue;
      image_row(warped, y)[x] = motion->crisp ? image_get(image, nearest_int(place[0]), nearest_int(place[1]))
                                              : sample(image, place);
    }
  }
  return true;
}

// A cut-out with no soft edge, such as pixel art or a GIF, must not gain one, nor any new colour.
static bool is_crisp(const Image *image) {
  bool has_clear = false;
  for (size_t i = 0; i < image_area(image); i++) {
    int alpha = pixel_alpha(image->pixels[i]);
    if (alpha > 0 && alpha < 255) return false;
    has_clear |= !alpha;
  }
  return has_clear;
}

static void choose_nearer(Image *mixed, const Image *first, const Image *second) {
  for (size_t i = 0; i < image_area(mixed); i++) {
    Pixel a = first->pixels[i], b = second->pixels[i];
    Tone tone = tone_of(mixed->pixels[i]);
    mixed->pixels[i] = tone_distance(tone, tone_of(a)) < tone_distance(tone, tone_of(b)) ? a : b;
  }
}

bool morph(Image *between, const Image *first, const Image *second, float time, Error *error) {
  Motion motion = {changing_part(first, second), .crisp = is_crisp(first) && is_crisp(second)};
  int reach = clamp_int(max_int(motion.part.width, motion.part.height) / 8, LEAST_REACH, MOST_REACH);
  Image a = {0}, b = {0};
  bool done = measure(&motion, first, second, time, error) && warp(&a, first, &motion, -time, error) &&
              warp(&b, second, &motion, 1 - time, error) &&
              image_new_raw(between, first->width, first->height, error) &&
              morph_mix(between, &a, &b, time, reach, error);
  if (done && motion.crisp) choose_nearer(between, &a, &b);
  free(motion.flow.at);
  image_free(&a);
  image_free(&b);
  return done;
}
