// The job here is the one that scripts/atlasrun/proof.lua parses from the serialised map: its frames' images
// are the reference, and its pages hold the encoded bytes beside the pixels that went into the encoder.
#include <stdlib.h>

#include "codec/codec.h"
#include "core/job_check.h"
#include "core/stage.h"
#include "core/threads.h"
#include "os/thread.h"
#include "stages/verify/compare.h"

typedef struct {
  double tolerance;
} Settings;

enum { FRAMES, EDGE_SUM, EDGE_PIXELS, INSIDE_SUM, INSIDE_PIXELS, WORST_THOUSANDTHS };

#define CHANNELS "(%d, %d, %d, %d)"
#define CHANNELS_OF(pixel) \
  pixel_channel(pixel, 0), pixel_channel(pixel, 1), pixel_channel(pixel, 2), pixel_alpha(pixel)

typedef struct {
  Step *step;
  const Job *job;
  Image *decoded;
  Image *exact; // a lossless page decoded, a lossy one as it was before the encoder
  bool lossy;
  atomic_bool *unbled;
  Mutex lock;
  int pictured; // the frame that the evidence is of
} Work;

static bool decode_page(void *context, int index, Error *error) {
  const Work *work = context;
  const Page *page = &work->job->pages[index];
  Image *decoded = &work->decoded[index];
  Error cause;
  int64_t width = 0, height = 0;
  if (!codec_measure(page->bytes.data, page->bytes.size, &width, &height, &cause))
    return fail_check(error, "page %d does not decode: %s", index + 1, cause.message);
  if (width != page->image.width || height != page->image.height)
    return fail_check(error, "page %d decodes to %lldx%lld, but the map says %dx%d", index + 1,
                      (long long)width, (long long)height, page->image.width, page->image.height);
  if (!memory_fits(image_area(&page->image) * sizeof(Pixel), error)) return false;
  if (!codec_decode(page->bytes.data, page->bytes.size, decoded, &cause))
    return fail_check(error, "page %d does not decode: %s", index + 1, cause.message);
  work->exact[index] = page->quality >= 0 ? page->image : *decoded;
  return true;
}

// The lowest frame's picture is kept, as its message is.
static void keep_evidence(Work *work, int index, const Rebuilt *rebuilt, bool exact) {
  mutex_lock(&work->lock);
  if (index < work->pictured) {
    work->pictured = index;
    image_free(&work->step->evidence);
    Error ignored; // the mismatch is the news, with or without a picture
    compare_picture(&work->job->frames[index], rebuilt, exact, &work->step->evidence, &ignored);
  }
  mutex_unlock(&work->lock);
}

static double mean_of(ColorError error) {
  return error.pixels ? (double)error.sum / (3.0 * (double)error.pixels) : 0;
}

static bool judge(const Work *work, const Frame *frame, const Rebuilt *rebuilt, Comparison found,
                  Error *error) {
  const Settings *settings = work->step->settings;
  size_t at = found.wrong ? found.first_wrong : found.worst;
  int x = (int)(at % (size_t)frame->image.width), y = (int)(at / (size_t)frame->image.width);
  Pixel want = frame->image.pixels[at], got = rebuilt->image.pixels[at];
  if (found.wrong)
    return fail_check(error, "pixel (%d, %d) should be " CHANNELS " but rebuilds as " CHANNELS "; %lld %s", x,
                      y, CHANNELS_OF(want), CHANNELS_OF(got), (long long)found.wrong,
                      found.wrong == 1 ? "pixel differs" : "pixels differ");
  double mean = mean_of(found.visible);
  if (mean > 0 && mean > settings->tolerance)
    return fail_check(
        error,
        "the mean colour error of its %lld visible pixels is %.3f, over the tolerance of %g; at the "
        "worst, pixel (%d, %d) should be " CHANNELS " but rebuilds as " CHANNELS
        "; raise the quality or the tolerance",
        (long long)found.visible.pixels, mean, settings->tolerance, x, y, CHANNELS_OF(want),
        CHANNELS_OF(got));
  return true;
}

static void count_loss(Work *work, Comparison found) {
  Step *step = work->step;
  atomic_fetch_add(&step->error_sum, found.solid.sum);
  atomic_fetch_add(&step->error_pixels, found.solid.pixels);
  step_count(step, EDGE_SUM, found.edge.sum);
  step_count(step, EDGE_PIXELS, found.edge.pixels);
  step_count(step, INSIDE_SUM, found.inside.sum);
  step_count(step, INSIDE_PIXELS, found.inside.pixels);
  long long mean = (long long)(mean_of(found.visible) * 1000 + 0.999);
  mutex_lock(&work->lock);
  if (mean > atomic_load(&step->counts[WORST_THOUSANDTHS]))
    atomic_store(&step->counts[WORST_THOUSANDTHS], mean);
  mutex_unlock(&work->lock);
}

static bool check_pass(Work *work, int index, bool lossy, Error *error) {
  const Frame *frame = &work->job->frames[index];
  Rebuilt rebuilt;
  bool right = rebuild_frame((Atlas){work->job, lossy ? work->decoded : work->exact}, frame, &rebuilt, error);
  if (right) {
    Comparison found = compare_frame(frame, &rebuilt, lossy);
    right = judge(work, frame, &rebuilt, found, error);
    if (!right) keep_evidence(work, index, &rebuilt, !lossy);
    if (lossy) count_loss(work, found);
  }
  rebuilt_free(&rebuilt);
  if (!right) error_prefix(error, frame->name);
  return right;
}

static bool check_frame(void *context, int index, Error *error) {
  Work *work = context;
  if (!check_pass(work, index, false, error) || (work->lossy && !check_pass(work, index, true, error)))
    return false;
  const Frame *frame = &work->job->frames[index];
  for (const Draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
    int page = work->job->pieces[draw->piece].page;
    if (work->job->pages[page].bled && !rebuild_border_matches((Atlas){work->job, work->exact}, frame, draw))
      atomic_store(&work->unbled[page], true);
  }
  step_count(work->step, FRAMES, 1);
  return true;
}

static bool check_all(Work *work, Job *job, Error *error) {
  for (int p = 0; p < job->page_count; p++) work->lossy |= job->pages[p].quality >= 0;
  if (work->lossy && ((const Settings *)work->step->settings)->tolerance < 0)
    return fail(error,
                "a lossy page needs a tolerance: add atlas.verify { tolerance = 4 }, or the mean colour "
                "error, out of 255, that you accept on a frame");
  if (!threads_run(job->page_count, decode_page, work, error) ||
      !threads_run(job->frame_count, check_frame, work, error))
    return false;
  for (int p = 0; p < job->page_count; p++) job->pages[p].bled &= !atomic_load(&work->unbled[p]);
  return true;
}

static bool verify(Step *step, Job *job, Error *error) {
  if (!job_check_packed(job, error)) return false;
  size_t pages = (size_t)job->page_count;
  Work work = {step, job, .pictured = job->frame_count};
  if (!mutex_open(&work.lock, error)) return false;
  work.decoded = memory_array(pages, sizeof(Image), error);
  work.exact = memory_array(pages, sizeof(Image), error);
  work.unbled = memory_array(pages, sizeof(atomic_bool), error);
  bool done = work.decoded && work.exact && work.unbled && check_all(&work, job, error);
  for (size_t p = 0; work.decoded && p < pages; p++) image_free(&work.decoded[p]);
  mutex_close(&work.lock);
  free(work.decoded);
  free(work.exact);
  free(work.unbled);
  return done;
}

const Stage stage_verify = {
    .name = "verify",
    .summary = "rebuild every frame from the encoded pages and the map, and compare",
    .phase = PHASE_OUTPUT,
    .options = (const Option[]){{"tolerance", OPTION_NUMBER, offsetof(Settings, tolerance), NULL, 0, 255,
                                 .help = "for lossy pages: the mean colour error, out of 255, allowed on the "
                                         "visible pixels of any one frame"},
                                {0}},
    .settings_size = sizeof(Settings),
    .counters = {"frames", "edge error", "edge pixels", "inside error", "inside pixels", "worst frame"},
    .changes = CHANGES_PAGES,
    .reads_map = true,
    .run = verify,
};
