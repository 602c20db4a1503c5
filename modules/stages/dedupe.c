// Pieces are sorted by size and hash, and those that tie are compared byte for byte.
#include <stdlib.h>
#include <string.h>

#include "core/stage.h"
#include "core/threads.h"

typedef struct {
  bool flips;
} Settings;

typedef struct {
  int width, height;
  uint64_t hash; // the same for all mirror images that count as equal
  int piece;
  int original, turn; // the earliest piece that, so turned, is this one
} Entry;

typedef struct {
  const Job *job;
  int turns; // 1, or 4 with the mirrors
  Entry *entries;
  int count;
} Search;

// The piece with its border's true surroundings.
static bool extract(const Job *job, int index, int turn, Image *out, Error *error) {
  const Piece *piece = &job->pieces[index];
  Rect rect = rect_grown(piece->rect, job->border);
  if (!out->pixels && !image_new_raw(out, rect.width, rect.height, error)) return false;
  pixels_copy(out, 0, 0, &job->frames[piece->frame].image, rect, turn,
              frame_edge(&job->frames[piece->frame], job->edge));
  return true;
}

static uint64_t hash_pixels(const Image *image) {
  const uint64_t odd = 0x9e3779b97f4a7c15U;
  uint64_t lanes[4] = {1, 2, 3, 4}, hash = 0;
  size_t count = image_area(image), i = 0;
  for (; i + 8 <= count; i += 8) {
    uint64_t words[4];
    memcpy(words, image->pixels + i, sizeof words);
    for (int k = 0; k < 4; k++) lanes[k] = ((lanes[k] << 29 | lanes[k] >> 35) ^ words[k]) * odd;
  }
  for (; i < count; i++) hash = (hash ^ hash >> 32 ^ image->pixels[i]) * odd;
  for (int k = 0; k < 4; k++) hash = (hash ^ hash >> 32 ^ lanes[k]) * odd;
  return hash;
}

static bool same_size(const Entry *a, const Entry *b) {
  return a->width == b->width && a->height == b->height;
}

static bool ties(const Entry *a, const Entry *b) {
  return same_size(a, b) && a->hash == b->hash;
}

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (!same_size(a, b)) return a->width != b->width ? a->width - b->width : a->height - b->height;
  if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
  return a->piece - b->piece;
}

// The entries are in order of size, so one that is like neither neighbour needs no hash.
static bool hash_entry(void *context, int index, Error *error) {
  const Search *search = context;
  Entry *entry = &search->entries[index];
  if (!(index > 0 && same_size(entry, entry - 1)) &&
      !(index + 1 < search->count && same_size(entry, entry + 1)))
    return true;
  Image pixels = {0};
  for (int turn = 0; turn < search->turns; turn++) {
    if (!extract(search->job, entry->piece, turn, &pixels, error)) return false;
    entry->hash += hash_pixels(&pixels);
  }
  image_free(&pixels);
  return true;
}

// Looks among the earlier entries that tie with this one. The first nearly always is the same.
static bool find_original(const Search *search, const Entry *first, Entry *entry, Image pixels[2],
                          Error *error) {
  if (!extract(search->job, entry->piece, 0, &pixels[0], error)) return false;
  for (const Entry *other = first; other < entry; other++) {
    for (int turn = 0; turn < search->turns && other->original == other->piece; turn++) {
      if (!extract(search->job, other->piece, turn, &pixels[1], error)) return false;
      if (memcmp(pixels[0].pixels, pixels[1].pixels, image_area(&pixels[0]) * sizeof(Pixel)) != 0) continue;
      entry->original = other->piece;
      entry->turn = turn;
      return true;
    }
  }
  return true;
}

static bool match_ties(void *context, int index, Error *error) {
  const Search *search = context;
  Entry *first = &search->entries[index];
  if (index > 0 && ties(first, first - 1)) return true;
  Image pixels[2] = {{0}};
  bool done = true;
  for (Entry *entry = first + 1; done && entry < search->entries + search->count && ties(entry, first);
       entry++)
    done = find_original(search, first, entry, pixels, error);
  image_free(&pixels[0]);
  image_free(&pixels[1]);
  return done;
}

static bool redirect_draws(Step *step, Job *job, const Search *search, Error *error) {
  const Entry **of_piece = memory_array((size_t)job->piece_count, sizeof(const Entry *), error);
  if (!of_piece) return false;
  for (const Entry *entry = search->entries; entry < search->entries + search->count; entry++) {
    if (entry->original == entry->piece) continue;
    of_piece[entry->piece] = entry;
    step_count(step, 0, 1);
    step_count(step, 1, entry->turn != 0);
  }
  for (int f = 0; f < job->frame_count; f++) {
    for (int d = 0; d < job->frames[f].draw_count; d++) {
      Draw *draw = &job->frames[f].draws[d];
      const Entry *entry = of_piece[draw->piece];
      if (entry) *draw = (Draw){entry->original, draw->x, draw->y, turn_then(entry->turn, draw->turn)};
    }
  }
  free(of_piece);
  return job_drop_unused_pieces(job, error);
}

static bool dedupe(Step *step, Job *job, Error *error) {
  const Settings *settings = step->settings;
  Search search = {job, settings->flips ? 4 : 1,
                   memory_array((size_t)job->piece_count, sizeof(Entry), error)};
  if (!search.entries) return false;
  for (int p = 0; p < job->piece_count; p++) {
    const Piece *piece = &job->pieces[p];
    if (!job->frames[piece->frame].whole)
      search.entries[search.count++] = (Entry){piece->rect.width, piece->rect.height, 0, p, p, 0};
  }
  qsort(search.entries, (size_t)search.count, sizeof(Entry), compare_entries);
  bool done = threads_run(search.count, hash_entry, &search, error);
  qsort(search.entries, (size_t)search.count, sizeof(Entry), compare_entries);
  done = done && threads_run(search.count, match_ties, &search, error) &&
         redirect_draws(step, job, &search, error);
  free(search.entries);
  return done;
}

const Stage stage_dedupe = {
    .name = "dedupe",
    .summary = "store equal pieces once: equal byte for byte, their borders included",
    .phase = PHASE_LAYOUT,
    .options = (const Option[]){{"flips", OPTION_BOOLEAN, offsetof(Settings, flips), "false",
                                 .help = "mirror images count as equal too, and are drawn mirrored"},
                                {0}},
    .settings_size = sizeof(Settings),
    .counters = {"duplicates", "mirrored"},
    .changes = CHANGES_PIECES,
    .run = dedupe,
};
