// Three box filters each way, on running sums of integers: the time does not depend on the radius.
#include <stdlib.h>

#include "core/memory.h"
#include "paint/paint.h"

enum { WEIGHT = 256 };

// Colour times alpha, and 255 times alpha.
typedef struct {
  uint16_t channels[4];
} Sample;

// `reach` samples each side count in full, and the next one for `fringe` parts in WEIGHT.
typedef struct {
  int reach, fringe;
} Box;

static void filter_line(const Sample *from, Sample *to, int count, size_t stride, Box box) {
  int last = count - 1, inside = min_int(box.reach, last);
  double scale = 1.0 / ((2 * box.reach + 1) * WEIGHT + 2 * box.fringe);
  int64_t sums[4];
  for (int c = 0; c < 4; c++) {
    sums[c] =
        (int64_t)box.reach * from[0].channels[c] + (int64_t)(box.reach - inside) * from[last].channels[c];
    for (int i = 0; i <= inside; i++) sums[c] += from[i].channels[c];
  }
  for (int i = 0; i < count; i++) {
    Sample behind = from[max_int(i - box.reach - 1, 0)], ahead = from[min_int(i + box.reach + 1, last)];
    Sample leaving = from[max_int(i - box.reach, 0)];
    for (int c = 0; c < 4; c++) {
      int64_t total = sums[c] * WEIGHT + (int64_t)(behind.channels[c] + ahead.channels[c]) * box.fringe;
      to[(size_t)i * stride].channels[c] = (uint16_t)((double)total * scale + 0.5);
      sums[c] += ahead.channels[c] - leaving.channels[c];
    }
  }
}

// `scratch` holds two lines.
static void blur_line(Sample *line, int count, size_t stride, Box box, Sample *scratch) {
  for (int i = 0; i < count; i++) scratch[i] = line[(size_t)i * stride];
  filter_line(scratch, scratch + count, count, 1, box);
  filter_line(scratch + count, scratch, count, 1, box);
  filter_line(scratch, line, count, stride, box);
}

static Sample sample_of(Pixel pixel) {
  Sample sample;
  for (int c = 0; c < 4; c++)
    sample.channels[c] = (uint16_t)((c < 3 ? pixel_channel(pixel, c) : 255) * pixel_alpha(pixel));
  return sample;
}

static Pixel pixel_from(Sample sample) {
  int weight = sample.channels[3], alpha = (weight + 127) / 255, color[3];
  if (alpha == 0) return 0;
  for (int c = 0; c < 3; c++) color[c] = (sample.channels[c] * 255 + weight / 2) / weight;
  return pixel_of(color[0], color[1], color[2], alpha);
}

static void blur_samples(const Image *image, Box box, Sample *samples) {
  size_t area = image_area(image), width = (size_t)image->width;
  for (size_t i = 0; i < area; i++) samples[i] = sample_of(image->pixels[i]);
  for (size_t row = 0; row < area; row += width)
    blur_line(samples + row, image->width, 1, box, samples + area);
  for (size_t x = 0; x < width; x++) blur_line(samples + x, image->height, width, box, samples + area);
  for (size_t i = 0; i < area; i++) image->pixels[i] = pixel_from(samples[i]);
}

bool paint_blur(Image *image, double radius, Error *error) {
  int parts = (int)(radius / 2 * WEIGHT);
  if (parts == 0) return true;
  size_t count = image_area(image) + 2 * (size_t)max_int(image->width, image->height);
  if (!image_own(image, error) || !memory_reserve(count * sizeof(Sample), error)) return false;
  Sample *samples = memory_array(count, sizeof(Sample), error);
  bool ok = samples != NULL;
  if (ok) blur_samples(image, (Box){parts / WEIGHT, parts % WEIGHT}, samples);
  free(samples);
  memory_release(count * sizeof(Sample));
  return ok;
}
