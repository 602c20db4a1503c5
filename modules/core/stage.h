// The descriptor of a native stage. Its options are data, from which the checks, the help and the
// reference are all made.
#ifndef CORE_STAGE_H
#define CORE_STAGE_H

#include <stdatomic.h>

#include "core/job.h"

typedef enum { PHASE_PIXELS, PHASE_LAYOUT, PHASE_OUTPUT } Phase;

// The C type of the setting follows each. An integer, number or choice that has no value is -1.
typedef enum {
  OPTION_BOOLEAN, // bool
  OPTION_INTEGER, // int
  OPTION_NUMBER,  // double
  OPTION_CHOICE,  // int: the index into `choices`
  OPTION_COLOR,   // Color
  OPTION_SIZE,    // Size; 0x0 if it has no value
  OPTION_RECTS,   // Rects
} OptionType;

typedef struct {
  bool automatic; // "auto", or no value
  bool named;     // "magenta" and the like, not "#rrggbb"
  Pixel value;
} Color;

typedef struct {
  int width, height;
} Size;

typedef struct {
  const char *name;
  OptionType type;
  size_t offset;        // of the setting in the stage's settings
  const char *fallback; // the default, as --set would spell it; or NULL
  double min, max;      // of an integer, a number or a size's sides
  const char *const *choices;
  bool switchable;   // a choice that also takes false (the first) and true (the second)
  const char *group; // options of one group exclude each other, and one that is given ousts the default
  bool required;     // it, or one of its group, must be given
  const char *with;  // another option, without which this one does nothing
  const char *help;
} Option;

enum { STAGE_COUNTERS = 6 };

// What the binding writes back after `run`.
enum { CHANGES_PIECES = 1, CHANGES_PAGES = 2 };

typedef struct Stage Stage;

// A place in a frame that the user should look at.
typedef struct {
  char *frame; // its name
  Rect box;    // in its cell, as the step saw it
  int pixels;  // how many in the box are meant
} Mark;

// One use of a stage in a pipeline.
typedef struct {
  const Stage *stage;
  void *settings;
  void *state; // zeroed, and kept from batch to batch
  atomic_llong counts[STAGE_COUNTERS];
  atomic_llong error_sum, error_pixels; // the colour error that it added to solid pixels
  Image evidence;                       // a picture of a failed check
  Bytes remarks;                        // for the report: each is a letter for its kind, and a string
  Mark *marks;
  size_t mark_count, mark_capacity;
} Step;

struct Stage {
  const char *name, *summary;
  Phase phase;
  const Option *options; // ended by one without a name
  size_t settings_size, state_size;
  const char *counters[STAGE_COUNTERS]; // what each count is of, for the report: "pixels cleared"
  int changes;
  int window;     // how many frames before and after each one `frame_neighbour` is to give
  bool reads_map; // its job is parsed from a map, so a piece has no frame, and its rect is as stored

  // A stage has `frame` or `run`. `frame` runs on many frames at once, and never on a data frame. It may
  // change the pixels (after image_own) and the backdrop, but not the size. Its errors get the frame's name.
  bool (*frame)(Step *step, Frame *frame, Error *error);
  bool (*run)(Step *step, Job *job, Error *error);

  // Optional: sees each batch in order, on one thread, before `frame` does. Batches vary in length.
  bool (*prepare)(Step *step, const Frame *frames, int count, Error *error);
  // Optional: runs once, after the last frame.
  bool (*finish)(Step *step, Error *error);
  // Optional: frees what `state` points to.
  void (*close)(Step *step);
};

static inline void step_count(Step *step, int counter, int64_t amount) {
  atomic_fetch_add(&step->counts[counter], amount);
}

enum { REMARK_NOTE = 'n', REMARK_WARNING = 'w' };

// Adds a line to the report. Not for `frame`, which runs on many threads.
void step_remark(Step *step, char kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define step_note(step, ...) step_remark(step, REMARK_NOTE, __VA_ARGS__)
#define step_warn(step, ...) step_remark(step, REMARK_WARNING, __VA_ARGS__)

// Adds a place to the report. Not for `frame` either.
bool step_mark(Step *step, const Frame *frame, Rect box, int pixels, Error *error);

// Runs the stage's `frame` on all cores, and measures the colour error that it adds.
bool step_run_frames(Step *step, Frame *frames, int count, Error *error);

#endif
