#include "store/entry.h"

#include <string.h>
#include <xxhash.h>

#include "core/threads.h"
#include "store/runs.h"

// Images are packed at most this many, or this many pixels, at a time.
enum { MOST_IMAGES = 256, MOST_PIXELS = 4 << 20 };

typedef struct {
  uint64_t size, checksum;
} Header;

static uint64_t checksum(const Entry *entry, size_t offset, const void *data, size_t size) {
  return XXH3_64bits(data, size) ^ entry->seed ^ offset;
}

bool entry_create(Entry *entry, const char *path, const char *key, Error *error) {
  *entry = (Entry){.seed = XXH3_64bits(key, strlen(key))};
  return file_open_new(path, &entry->file, error);
}

bool entry_add_text(Entry *entry, const void *text, size_t size, size_t most, Error *error) {
  if (entry->file.size + size > most) return fail(error, "the entry is too large");
  Header header = {size, checksum(entry, entry->file.size, text, size)};
  return file_append(&entry->file, &header, sizeof header, error) &&
         file_append(&entry->file, text, size, error);
}

typedef struct {
  const Image *const *images;
  Bytes packed[MOST_IMAGES];
} Packing;

static bool pack_one(void *context, int index, Error *error) {
  Packing *packing = context;
  packing->packed[index].size = 0;
  return runs_pack(packing->images[index], &packing->packed[index], error);
}

bool entry_add_images(Entry *entry, const Image *const *images, int count, size_t most, Error *error) {
  Packing packing = {0};
  bool done = true;
  for (int first = 0, taken = 0; done && first < count; first += taken) {
    size_t pixels = 0;
    for (taken = 0; taken < min_int(count - first, MOST_IMAGES) && pixels < MOST_PIXELS; taken++)
      pixels += image_area(images[first + taken]);
    packing.images = images + first;
    done = threads_run(taken, pack_one, &packing, error);
    for (int i = 0; done && i < taken; i++)
      done = entry_add_text(entry, packing.packed[i].data, packing.packed[i].size, most, error);
  }
  for (int i = 0; i < MOST_IMAGES; i++) bytes_free(&packing.packed[i]);
  return done;
}

bool entry_finish(Entry *entry, const void *summary, size_t size, Error *error) {
  uint64_t end = entry->file.size;
  return entry_add_text(entry, summary, size, SIZE_MAX, error) &&
         file_append(&entry->file, &end, sizeof end, error) && file_close(&entry->file, error);
}

static bool read_part(const Entry *entry, size_t *offset, Bytes *out, Error *error) {
  Header header;
  size_t start = *offset + sizeof header;
  if (!file_read_at(&entry->file, *offset, &header, sizeof header, error)) return false;
  if (start > entry->file.size || header.size > entry->file.size - start)
    return fail(error, "the entry is cut short");
  if (!memory_grow(&out->data, &out->capacity, header.size + 1, 1, error) ||
      !file_read_at(&entry->file, start, out->data, header.size, error))
    return false;
  out->size = header.size;
  bool whole = header.checksum == checksum(entry, *offset, out->data, out->size);
  *offset = start + out->size;
  return whole || fail(error, "the entry is damaged");
}

bool entry_open(Entry *entry, const char *path, const char *key, Bytes *summary, Error *error) {
  *entry = (Entry){.seed = XXH3_64bits(key, strlen(key))};
  uint64_t end = 0;
  if (!file_open(path, &entry->file, error)) return false;
  if (entry->file.size < sizeof end ||
      !file_read_at(&entry->file, entry->file.size - sizeof end, &end, sizeof end, error) ||
      end > entry->file.size)
    return fail(error, "the entry is cut short");
  size_t offset = entry->end = end;
  return read_part(entry, &offset, summary, error) &&
         (offset + sizeof end == entry->file.size || fail(error, "the entry is damaged"));
}

bool entry_check(const Entry *entry, Error *error) {
  Bytes part = {0};
  bool whole = true;
  for (size_t offset = 0; whole && offset < entry->end;) whole = read_part(entry, &offset, &part, error);
  bytes_free(&part);
  return whole;
}

bool entry_next_text(Entry *entry, Bytes *text, Error *error) {
  return (entry->next < entry->end || fail(error, "the entry is cut short")) &&
         read_part(entry, &entry->next, text, error);
}

bool entry_next_images(Entry *entry, Image *const *images, int count, Error *error) {
  Bytes packed = {0};
  bool done = true;
  for (int i = 0; done && i < count; i++)
    done = entry_next_text(entry, &packed, error) && runs_unpack(&packed, images[i], error);
  bytes_free(&packed);
  return done;
}
