#include <stdlib.h>
#include <string.h>

#include "codec/codec.h"
#include "core/job_check.h"
#include "core/stage.h"
#include "core/threads.h"

typedef struct {
  int format, quality, effort;
} Settings;

typedef struct {
  Step *step;
  const Job *job;
} Work;

static uint8_t *mark_pieces(const Job *job, int page, Error *error) {
  const Image *image = &job->pages[page].image;
  uint8_t *marks = memory_array(image_area(image), 1, error);
  for (int p = 0; marks && p < job->piece_count; p++) {
    Rect stored = job->pieces[p].page == page ? piece_stored(&job->pieces[p]) : (Rect){0};
    for (int y = stored.y; y < stored.y + stored.height; y++)
      memset(marks + (size_t)y * (size_t)image->width + stored.x, 1, (size_t)stored.width);
  }
  return marks;
}

static bool encode_page(void *context, int index, Error *error) {
  const Work *work = context;
  const Settings *settings = work->step->settings;
  Page *page = &work->job->pages[index];
  const Format *chosen = format_named(sheet_format_names[settings->format]);
  // On a page that is encoded already, a format that this stage offers is only the last encoder's choice.
  if (!page->format || (page->bytes.size && page->format->lossless)) {
    page->format = chosen;
    page->quality = settings->quality;
  }
  if (page->data) {
    if (!page->format->lossless) page->format = chosen;
    page->quality = -1;
  }
  page->bytes.size = 0;
  bool has_seams = page->format->mends_seams && page->quality >= 0 && page->bled;
  uint8_t *in_piece = has_seams ? mark_pieces(work->job, index, error) : NULL;
  Encoding encoding = {page->format, page->quality, settings->effort, in_piece};
  bool done = (in_piece || !has_seams) && codec_encode(&page->image, encoding, &page->bytes, error);
  free(in_piece);
  step_count(work->step, 0, (int64_t)page->bytes.size);
  return done;
}

static bool encode(Step *step, Job *job, Error *error) {
  return job_check_packed(job, error) && threads_run(job->page_count, encode_page, &(Work){step, job}, error);
}

const Stage stage_encode = {
    .name = "encode",
    .summary = "turn the pages into image files",
    .phase = PHASE_OUTPUT,
    .options =
        (const Option[]){{"format", OPTION_CHOICE, offsetof(Settings, format), "webp",
                          .choices = sheet_format_names,
                          .help = "a PNG of at most 256 colours gets a palette"},
                         {"quality", OPTION_INTEGER, offsetof(Settings, quality), NULL, 0, 100,
                          .help = "makes WebP lossy in colour, never in alpha; needs verify's tolerance"},
                         {"effort", OPTION_INTEGER, offsetof(Settings, effort), "3", 0, EFFORT_MOST,
                          .help = "0 is quickest, 9 gives the smallest file"},
                         {0}},
    .settings_size = sizeof(Settings),
    .counters = {"bytes"},
    .changes = CHANGES_PAGES,
    .run = encode,
};
