#include "stages/key/drafts.h"

#include <stdlib.h>
#include <string.h>

#include "core/threads.h"

static bool append(DraftList *list, Draft *draft, Error *error) {
  if (!memory_grow(&list->items, &list->capacity, list->count + 1, sizeof(Draft *), error)) return false;
  list->items[list->count++] = draft;
  return true;
}

static void draft_free(Draft *draft) {
  if (draft->after) draft->after->before = NULL;
  if (draft->before) draft->before->after = NULL;
  image_free(&draft->keyed.image);
  free(draft->questions.items);
  free(draft);
}

// A draft is needed until the frame after it is done.
static void drop_finished(Drafts *drafts) {
  size_t kept = 0;
  for (size_t i = 0; i < drafts->all.count; i++) {
    Draft *draft = drafts->all.items[i];
    if (draft->done && (!draft->after || draft->after->done))
      draft_free(draft);
    else
      drafts->all.items[kept++] = draft;
  }
  drafts->all.count = kept;
}

static Pixel hint_of(const KeySettings *settings) {
  return settings->color.automatic ? 0 : settings->color.value;
}

// This is done on one thread, so a clip that never shows its figure plainly is given up on.
static bool study_opening(const Drafts *drafts, Draft *draft, Error *error) {
  enum { PATIENCE = 48 }; // frames
  Scene *opening = &draft->opening;
  const Image *image = &draft->frame->image;
  if (!opening->shade && !scene_find(opening, image, hint_of(drafts->settings), error)) return false;
  if (!opening->shade || opening->screen || opening->style.known) return true;
  Scene scene;
  if (!scene_find_again(&scene, opening, image, hint_of(drafts->settings), error)) return false;
  if (scene.shade && !scene.screen && !picture_style(&opening->style, image, &scene, drafts->settings, error))
    return false;
  opening->style.known |= draft->position >= PATIENCE;
  return true;
}

static Draft *draft_new(Drafts *drafts, const Frame *frame, Draft *before, Error *error) {
  Draft *draft = memory_array(1, sizeof *draft, error);
  if (!draft || !append(&drafts->all, draft, error)) {
    free(draft);
    return NULL;
  }
  *draft = (Draft){.clip = frame->clip, .position = frame->position, .frame = frame, .before = before};
  if (before) {
    before->after = draft;
    draft->clip = before->clip;
    draft->position = before->position + 1;
    draft->opening = before->opening;
  }
  return !draft->clip || study_opening(drafts, draft, error) ? draft : NULL;
}

// The draft that an earlier frame of the clip made for this one, if any. Those that the step passes over, as
// with `only`, are done.
static Draft *take_ahead(Drafts *drafts, const Frame *frame) {
  DraftList *ahead = &drafts->ahead;
  for (size_t i = 0; i < ahead->count; i++) {
    Draft *draft = ahead->items[i];
    if (draft->clip != frame->clip) continue;
    ahead->items[i] = ahead->items[--ahead->count];
    for (; draft && draft->position != frame->position; draft = draft->after) draft->done = true;
    if (draft) draft->frame = frame;
    return draft;
  }
  return NULL;
}

static bool enter(Drafts *drafts, const Frame *frame, Error *error) {
  if (frame->data) return append(&drafts->batch, NULL, error);
  Draft *draft = take_ahead(drafts, frame);
  if (!draft) draft = draft_new(drafts, frame, NULL, error);
  if (!draft || !append(&drafts->batch, draft, error)) return false;
  Draft *last = draft;
  for (int offset = 1; offset <= DRAFTS_AHEAD; offset++, last = last->after) {
    const Frame *next = frame_neighbour(frame, offset);
    if (!next) break;
    if (!last->after && !draft_new(drafts, next, last, error)) return false;
  }
  return !draft->after || append(&drafts->ahead, draft->after, error);
}

typedef struct {
  const KeySettings *settings;
  Draft **drafts;
} Work;

static bool key_first(void *context, int index, Error *error) {
  const Work *work = context;
  Draft *draft = work->drafts[index];
  const Image *image = &draft->frame->image;
  if (!scene_find_again(&draft->scene, &draft->opening, image, hint_of(work->settings), error)) return false;
  if (!draft->scene.shade) return true;
  Question room[QUESTIONS];
  Questions asked = {room};
  if (!picture_key(&draft->keyed, image, &draft->scene, work->settings, &asked, NULL, error)) return false;
  asked.items = memory_array((size_t)asked.count, sizeof(Question), error);
  if (!asked.items) return false;
  memcpy(asked.items, room, (size_t)asked.count * sizeof(Question));
  draft->questions = asked;
  return true;
}

static bool key_again(void *context, int index, Error *error) {
  const Work *work = context;
  Draft *draft = work->drafts[index];
  if (!draft || !draft->stale) return true;
  Question room[QUESTIONS];
  image_free(&draft->keyed.image);
  return picture_key(&draft->keyed, &draft->frame->image, &draft->scene, work->settings, &(Questions){room},
                     &draft->questions, error);
}

static void settle(Draft *draft) {
  Questions *frames[1 + DRAFTS_AHEAD];
  int count = 0;
  frames[count++] = &draft->questions;
  for (Draft *next = draft->after; next && count <= DRAFTS_AHEAD; next = next->after)
    frames[count++] = &next->questions;
  draft->stale = history_settle(draft->before ? &draft->before->questions : NULL, frames, count);
  draft->done = true;
}

bool drafts_prepare(Drafts *drafts, const Frame *frames, int count, Error *error) {
  drop_finished(drafts);
  size_t first = drafts->all.count;
  drafts->batch.count = 0;
  for (int i = 0; i < count; i++)
    if (!enter(drafts, &frames[i], error)) return false;
  int fresh = (int)(drafts->all.count - first);
  if (fresh && !threads_run(fresh, key_first, &(Work){drafts->settings, drafts->all.items + first}, error))
    return false;
  for (size_t i = first; i < drafts->all.count; i++) {
    Draft *draft = drafts->all.items[i], *before = draft->before;
    if (before && before->scene.shade && draft->scene.shade)
      history_link(&before->questions, &before->keyed, &draft->questions, &draft->keyed);
  }
  for (int i = 0; i < count; i++)
    if (drafts->batch.items[i]) settle(drafts->batch.items[i]);
  return threads_run(count, key_again, &(Work){drafts->settings, drafts->batch.items}, error);
}

void drafts_free(Drafts *drafts) {
  for (size_t i = 0; i < drafts->all.count; i++) draft_free(drafts->all.items[i]);
  free(drafts->all.items);
  free(drafts->ahead.items);
  free(drafts->batch.items);
}
