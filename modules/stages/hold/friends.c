#include "stages/hold/friends.h"

#include "core/memory.h"
#include "core/threads.h"

enum {
  NEIGHBOURS = 2, // on each side in time
  WINDOW = 200, // the frames with a little more ink, and with a little less, among which a pose is looked for
};

typedef struct {
  int frame;
  int64_t ink;
  int32_t values[PRINT_SIZE];
} Print;

typedef struct {
  Friends *friends;
  const Sketch *sketches;
  Print *prints;
  int count;
} Finding;

bool friends_have(const Friends *friends, int other) {
  for (int i = 0; i < friends->count; i++)
    if (friends->items[i] == other) return true;
  return false;
}

void friends_offer(Friends *friends, int other, float score, int most) {
  if (friends->count == most && score <= friends->scores[most - 1]) return;
  int at = friends->count < most ? friends->count++ : most - 1;
  for (; at > 0 && friends->scores[at - 1] < score; at--) {
    friends->items[at] = friends->items[at - 1];
    friends->scores[at] = friends->scores[at - 1];
  }
  friends->items[at] = other;
  friends->scores[at] = score;
}

static bool take_print(void *context, int index, Error *error) {
  (void)error;
  Finding *finding = context;
  sketch_print(&finding->sketches[index], finding->prints[index].values);
  return true;
}

static int by_ink(const void *a, const void *b) {
  const Print *first = a, *second = b;
  return first->ink != second->ink ? (first->ink < second->ink ? -1 : 1) : first->frame - second->frame;
}

static bool find_likes(void *context, int index, Error *error) {
  (void)error;
  Finding *finding = context;
  const Print *own = &finding->prints[index];
  for (int i = max_int(index - WINDOW, 0); i < min_int(index + WINDOW + 1, finding->count); i++) {
    int64_t distance = 0;
    for (int k = 0; k < PRINT_SIZE; k++) distance += abs(own->values[k] - finding->prints[i].values[k]);
    if (i != index)
      friends_offer(&finding->friends[own->frame], finding->prints[i].frame, -(float)distance,
                    FRIENDS_MOST - 2 * NEIGHBOURS);
  }
  return true;
}

bool friends_find(Friends *friends, const Shot *shots, const Sketch *sketches, int count, Error *error) {
  Finding finding = {friends, sketches, memory_array((size_t)count, sizeof(Print), error), count};
  if (!finding.prints) return false;
  for (int i = 0; i < count; i++) finding.prints[i] = (Print){i, shots[i].ink};
  bool ok = threads_run(count, take_print, &finding, error);
  qsort(finding.prints, (size_t)count, sizeof(Print), by_ink);
  ok = ok && threads_run(count, find_likes, &finding, error);
  free(finding.prints);
  for (int first = 0, length; first < count; first += length) {
    length = clip_length(shots + first, count - first);
    for (int i = 0; i < length; i++)
      for (int offset = -NEIGHBOURS; offset <= NEIGHBOURS; offset++) {
        int other = first + (i + offset + NEIGHBOURS * length) % length;
        if (other != first + i && !friends_have(&friends[first + i], other))
          friends_offer(&friends[first + i], other, 1, FRIENDS_MOST);
      }
  }
  return ok;
}
