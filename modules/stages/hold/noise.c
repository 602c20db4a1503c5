// Noise shows as blocks that hardly change from one frame to the next, yet are not equal. In clean art a
// block that does not move is equal.
#include "stages/hold/noise.h"

#include "core/memory.h"
#include "core/threads.h"

enum {
  SIDE = 8,          // of a block
  BLOCKS_MOST = 400, // that are looked at in one frame, about
  STILL_MOST = 16,   // levels: the mean change of a block that counts as still
  PEAK_MOST = 4 * STILL_MOST + 4,
};

// What a frame shows beside the one that it is most like.
typedef struct {
  int blocks; // with ink
  int equal;
  int noisy[STILL_MOST + 1]; // by their mean change
} Evidence;

typedef struct {
  const Shot *shots;
  Evidence *evidence;
} Measuring;

// Noise goes up and down within a block, unlike a fade or a change of colour. It also leaves the block's
// edges where they are, so its peak is not far above its mean.
static void weigh_block(Evidence *evidence, const Shot *shot, const Shot *other, int left, int top) {
  int ink = 0, changed = 0, sum = 0, peak = 0, up = 0, down = 0;
  for (int y = top; y < top + SIDE; y++)
    for (int x = left; x < left + SIDE; x++) {
      Pixel now = shot_pixel(shot, x, y),
            before = shot_pixel(other, x + shot->x - other->x, y + shot->y - other->y);
      ink += now != 0;
      if (now == before || peak > PEAK_MOST) continue;
      int distance = pixel_distance(now, before), rise = 0;
      for (int c = 0; c < 4; c++) rise += pixel_channel(now, c) - pixel_channel(before, c);
      changed++;
      sum += distance;
      peak = max_int(peak, distance);
      up += rise > 0;
      down += rise < 0;
    }
  if (ink < SIDE * SIDE / 2) return;
  int mean = (sum + ink - 1) / ink;
  evidence->blocks++;
  evidence->equal += !sum;
  if (mean <= STILL_MOST && peak <= 4 * mean + 4 && changed >= ink - ink / 4 &&
      min_int(up, down) >= changed / 8)
    evidence->noisy[mean]++;
}

static bool weigh_frame(void *context, int index, Error *error) {
  (void)error;
  const Measuring *measuring = context;
  const Shot *shot = &measuring->shots[index], *other = &measuring->shots[shot->like];
  if (other == shot) return true;
  Rect box = shot->box;
  int step = SIDE;
  while ((int64_t)box.width * box.height > (int64_t)BLOCKS_MOST * step * step) step += SIDE;
  for (int y = box.y; y < box.y + box.height; y += step)
    for (int x = box.x; x < box.x + box.width; x += step)
      weigh_block(&measuring->evidence[index], shot, other, x, y);
  return true;
}

// The lower quartile of the change in a clip's noisy blocks, as slow movement adds to the rest; 0 if it is
// clean. A codec repeats still blocks exactly in most frames, so one frame with noise in many of them is
// enough.
static int clip_noise(const Evidence *evidence, int count) {
  int64_t totals[STILL_MOST + 1] = {0}, total = 0;
  bool found = false;
  for (const Evidence *frame = evidence; frame < evidence + count; frame++) {
    int noisy = 0;
    for (int level = 1; level <= STILL_MOST; level++) {
      totals[level] += frame->noisy[level];
      noisy += frame->noisy[level];
    }
    total += noisy;
    // A few blocks of smooth art pass by chance, so they must be a fair share of the still ones, and of all.
    found |= noisy > frame->equal / 8 && noisy > frame->blocks / 32;
  }
  int level = 0;
  for (int64_t below = 0; found && 4 * below < total;) below += totals[++level];
  return level;
}

bool noise_measure(Shot *shots, int count, Error *error) {
  Evidence *evidence = memory_array((size_t)count, sizeof *evidence, error);
  bool ok = evidence && threads_run(count, weigh_frame, &(Measuring){shots, evidence}, error);
  for (int first = 0, length; ok && first < count; first += length) {
    // A frame in no clip speaks only for itself and its like.
    length = shots[first].frame->clip ? clip_length(shots + first, count - first) : 1;
    int noise = clip_noise(evidence + first, length);
    for (int i = first; i < first + length; i++) shots[i].noise = noise;
    Shot *like = &shots[shots[first].like];
    if (noise && !like->frame->clip) like->noise = noise;
  }
  free(evidence);
  return ok;
}
