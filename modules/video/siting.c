// H.264 and HEVC put chroma on the left pixel of each pair unless the file says otherwise, but FFmpeg, and so
// most generators and renderers, put it between the two without saying so. Only the picture can tell.
#include <stdlib.h>

#include "video/picture.h"

// Steps of colour, out of 255, below which a difference is taken for noise; and how many stronger ones
// make a measurement.
enum { FAINT_STEP = 12, ENOUGH_EDGES = 64, LEAST_SHARPNESS = 8 };

typedef struct {
  Plane plane;
  bool vertical;
  int shift; // down to 8 bits
} Axis;

// The size of the step from one sample to the next along the axis.
static int step_at(const Axis *axis, int along, int across) {
  const Plane *plane = &axis->plane;
  size_t width = (size_t)plane->width;
  size_t index =
      axis->vertical ? (size_t)along * width + (size_t)across : (size_t)across * width + (size_t)along;
  size_t next = index + (axis->vertical ? width : 1);
  return abs(sample_at(plane->data, next, plane->wide) - sample_at(plane->data, index, plane->wide)) >>
         axis->shift;
}

// The step between chroma samples i and i + 1 lies at luma 2i + 1.5 + site / 2. So the luma's steps at
// 2i + 0.5, 1.5 and 2.5, summed over all edges of colour, peak there.
bool picture_measure_site(const Picture *picture, bool vertical, double *site) {
  const Layout *layout = &picture->layout;
  if (layout->model < MODEL_YUV || !(vertical ? layout->half_y : layout->half_x)) return false;
  Axis axes[3];
  for (int i = 0; i < 3; i++) axes[i] = (Axis){picture_plane(picture, i), vertical, layout->depth - 8};
  int halved_across = vertical ? layout->half_x : layout->half_y;
  int length = (vertical ? layout->height : layout->width) / 2 - 1;
  int lines = (vertical ? layout->width : layout->height) >> halved_across;
  int64_t sums[3] = {0}, edges = 0;
  for (int line = 0; line < lines; line++) {
    for (int i = 0; i < length; i++) {
      int64_t color = step_at(&axes[PLANE_U], i, line) + step_at(&axes[PLANE_V], i, line);
      if (color < FAINT_STEP) continue;
      edges++;
      for (int k = 0; k < 3; k++)
        for (int row = 0; row <= halved_across; row++)
          sums[k] += color * step_at(&axes[PLANE_Y], 2 * i + k, (line << halved_across) + row);
    }
  }
  int64_t bend = 2 * sums[1] - sums[0] - sums[2];
  // A flat peak comes of gradients, as in smoke, whose lopsidedness says nothing of the samples.
  if (edges < ENOUGH_EDGES || bend * LEAST_SHARPNESS <= sums[1]) return false;
  *site = (double)(sums[2] - sums[0]) / (double)bend;
  return true;
}
