#include "stages/key/history.h"

#include "stages/key/color.h"

// In the units of evidence.
static const float SURE = 4;         // no frame counts for more, and one that has so much needs no others
static const float OPENING = 3;      // for a gap that is open to the backdrop in some frame
static const float FLEETING = 1.5f;  // for one that is soon gone, as paint is not
static const float RELUCTANCE = .3f; // to change an answer

enum { SPECK = 8 };                // pixels; a smaller patch cannot be followed from frame to frame
enum { LASTING = 4 };              // frames
static const float MEMORY = 0.95f; // the share of a track's past that is kept at each frame

// How unlike two patches are. Under 1, they may be the same one.
static float unlikeness(const Question *a, const Question *b, int reach) {
  if (a->topic != b->topic) return 1;
  float small = (float)min_int(a->area, b->area), large = (float)max_int(a->area, b->area);
  float x = (float)(2 * (a->box.x - b->box.x) + a->box.width - b->box.width) / 2;
  float y = (float)(2 * (a->box.y - b->box.y) + a->box.height - b->box.height) / 2;
  return sqrtf(x * x + y * y) / (sqrtf(large) + (float)reach) + 1.2f * (large - small) / (large + 8);
}

static int likest(const Question *question, const Questions *among) {
  int best = -1;
  float least = 1;
  for (int i = 0; i < among->count; i++) {
    float apart = unlikeness(question, &among->items[i], among->reach);
    if (apart >= least) continue;
    least = apart;
    best = i;
  }
  return best;
}

bool history_ask(Questions *questions, const Questions *settled, Question question) {
  question.evidence = clamp_float(question.evidence, -SURE, SURE);
  question.answer = question.evidence > 0;
  if (question.area < SPECK) return question.answer;
  question.before = question.after = -1;
  int same = settled ? likest(&question, settled) : -1;
  if (same >= 0 && unlikeness(&question, &settled->items[same], 0) < 0.25f)
    question.answer = settled->items[same].answer;
  // Small patches that are beyond doubt would only take the room of those that are not.
  bool crowded = questions->count >= QUESTIONS / 2 && question.area < 4 * SPECK;
  if (questions->count < QUESTIONS && !crowded) questions->items[questions->count++] = question;
  return question.answer;
}

// An eye can move to where the backdrop was, but then the face round it has moved too.
static bool opens_in(const Question *question, const Keyed *own, const Keyed *other) {
  if (question->topic != TOPIC_GAP || keyed_at(other, question->x, question->y)) return false;
  int margin = 4 + (int)sqrtf((float)question->area) / 2, solid = 0, shared = 0;
  Rect near = rect_intersection(rect_grown(question->box, margin), own->window);
  for (int y = near.y; y < near.y + near.height; y += 2) {
    for (int x = near.x; x < near.x + near.width; x += 2) {
      Pixel here = keyed_at(own, x, y), there = keyed_at(other, x, y);
      if (pixel_alpha(here) < 255) continue;
      solid++;
      shared += pixel_alpha(there) == 255 && pixel_distance(here, there) < 48;
    }
  }
  return 2 * shared > solid;
}

void history_link(Questions *earlier, const Keyed *earlier_keyed, Questions *later,
                  const Keyed *later_keyed) {
  for (int i = 0; i < later->count; i++) {
    Question *question = &later->items[i];
    int other = likest(question, earlier);
    if (other < 0) question->opens = opens_in(question, later_keyed, earlier_keyed);
    if (other < 0 || likest(&earlier->items[other], later) != i) continue;
    question->before = other;
    earlier->items[other].after = i;
  }
  for (Question *question = earlier->items; question < earlier->items + earlier->count; question++)
    if (likest(question, later) < 0) question->opens |= opens_in(question, earlier_keyed, later_keyed);
}

// A patch is judged best where it is largest.
static float weight_of(const Question *question) {
  return sqrtf((float)question->area);
}

static bool settle(Question *question, const Questions *previous, Questions *const *frames, int count) {
  const Question *before = previous && question->before >= 0 ? &previous->items[question->before] : NULL;
  question->age = before ? before->age + 1 : previous ? 0 : LASTING;
  question->sum = (before ? MEMORY * before->sum : 0) + weight_of(question) * question->evidence;
  question->weight = (before ? MEMORY * before->weight : 0) + weight_of(question);
  question->opened = question->opens || (before && before->opened);
  if (fabsf(question->evidence) >= SURE) return question->evidence > 0;
  float sum = question->sum, weight = question->weight;
  bool opened = question->opened;
  const Question *next = question;
  int i = 1;
  for (; i < count && next->after >= 0; i++) {
    next = &frames[i]->items[next->after];
    sum += weight_of(next) * next->evidence;
    weight += weight_of(next);
    opened |= next->opens && i + 1 < count; // the last frame's is not final yet
  }
  float lean = !before ? 0 : before->answer ? RELUCTANCE : -RELUCTANCE;
  bool fleeting =
      question->topic == TOPIC_GAP && question->area >= 100 && i < count && question->age + i < LASTING;
  return sum / weight + (opened ? OPENING : fleeting ? FLEETING : 0) + lean > 0;
}

bool history_settle(const Questions *previous, Questions *const *frames, int count) {
  bool changed = false;
  for (Question *question = frames[0]->items; question < frames[0]->items + frames[0]->count; question++) {
    question->answer = settle(question, previous, frames, count);
    changed |= question->answer != (question->evidence > 0);
  }
  return changed;
}
