// Tags and slices.
#include "codec/aseprite/chunks.h"
#include "core/limits.h"

enum { TAG_REVERSE = 1, TAG_PINGPONG = 2 };
enum { SLICE_HAS_CENTER = 1, SLICE_HAS_PIVOT = 2 };

// In pixels. The sum of a few such numbers still fits a frame's boxes.
enum { FARTHEST = 1 << 20 };

static bool check_count(const AseSprite *sprite, Error *error) {
  return sprite->tags.count + sprite->slices.count + sprite->keys.count < LIMIT_ASEPRITE_MARKS ||
         fail(error, "it has over the limit of %d tags, slices and slice keys; split it into several files",
              LIMIT_ASEPRITE_MARKS);
}

bool ase_read_tags(AseSprite *sprite, AseCursor *chunk, Error *error) {
  int count = ase_word(chunk);
  ase_span(chunk, 8);
  for (; count && !chunk->overrun; count--) {
    AseTag tag = {.from = ase_word(chunk)};
    tag.to = ase_word(chunk);
    int direction = ase_byte(chunk);
    tag.repeats = ase_word(chunk);
    ase_span(chunk, 10);
    tag.name = ase_text(chunk);
    tag.reverse = direction & TAG_REVERSE;
    tag.pingpong = direction & TAG_PINGPONG;
    if (direction > (TAG_REVERSE | TAG_PINGPONG))
      return fail(error, "tag %zu has the unknown direction %d" ASE_TOO_NEW, sprite->tags.count + 1,
                  direction);
    if (!check_count(sprite, error) || !ASE_APPEND(sprite->tags, tag, error)) return false;
  }
  return true;
}

static int read_length(AseCursor *chunk, bool *too_far) {
  int32_t length = (int32_t)ase_number(chunk, 4);
  *too_far = *too_far || length < -FARTHEST || length > FARTHEST;
  return length;
}

static Rect read_rect(AseCursor *chunk, bool *too_far) {
  int x = read_length(chunk, too_far), y = read_length(chunk, too_far);
  int width = read_length(chunk, too_far), height = read_length(chunk, too_far);
  return (Rect){x, y, width, height};
}

bool ase_read_slice(AseSprite *sprite, AseCursor *chunk, Error *error) {
  uint32_t count = ase_number(chunk, 4), flags = ase_number(chunk, 4);
  ase_span(chunk, 4);
  AseSlice slice = {ase_text(chunk), flags & SLICE_HAS_CENTER, flags & SLICE_HAS_PIVOT, sprite->keys.count};
  for (; slice.key_count < count && !chunk->overrun; slice.key_count++) {
    bool too_far = false;
    AseKey key = {.frame = ase_number(chunk, 4)};
    key.box = read_rect(chunk, &too_far);
    if (slice.has_center) key.center = read_rect(chunk, &too_far);
    if (slice.has_pivot) {
      key.pivot_x = read_length(chunk, &too_far);
      key.pivot_y = read_length(chunk, &too_far);
    }
    if (too_far)
      return fail(error, "slice %zu reaches over the limit of %d pixels; move or delete it",
                  sprite->slices.count + 1, FARTHEST);
    if (!check_count(sprite, error) || !ASE_APPEND(sprite->keys, key, error)) return false;
  }
  return check_count(sprite, error) && ASE_APPEND(sprite->slices, slice, error);
}
