#include "codec/deflate.h"

#include <libdeflate.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/threads.h"

#define NO_MEMORY "out of memory for the PNG encoder"

// Below these levels libdeflate is much quicker than zlib, and from the second on it is smaller.
enum { FIRST_LAZY_LEVEL = 5, FIRST_OPTIMAL_LEVEL = 10 };
enum { SAMPLE_BYTES = 64 << 10, LONGEST_MATCH = 258, FLUSH_BYTES = 16 };

typedef struct {
  Bytes packed;
  size_t plain_size;
  uint32_t adler;
} Band;

typedef struct {
  Band *bands;
  int count, level;
  BandMaker *make;
  const void *context;
} Work;

// What inflate adds to `data_type`, above the number of bits that it has read and not used.
enum { SPARE_BITS = 63, IN_LAST_BLOCK = 64, BETWEEN_BLOCKS = 128 };

// libdeflate writes only whole streams. For another to follow one, its last block must not say that it is the
// last, and an empty stored block must fill the last byte. Only inflating tells where the blocks lie.
static bool leave_open(Bytes *packed, Bytes *scratch, Error *error) {
  z_stream stream = {.next_in = packed->data, .avail_in = (uInt)packed->size};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return fail(error, NO_MEMORY);
  stream.next_out = scratch->data;
  stream.avail_out = (uInt)scratch->capacity;
  size_t last_block = 0, end = 0; // in bits
  do {
    last_block = end;
    if (inflate(&stream, Z_BLOCK) != Z_OK) stream.data_type = IN_LAST_BLOCK;
    end = 8 * (size_t)stream.total_in - (size_t)(stream.data_type & SPARE_BITS);
  } while (!(stream.data_type & IN_LAST_BLOCK));
  bool whole = stream.data_type & BETWEEN_BLOCKS;
  inflateEnd(&stream);
  if (!whole) return fail(error, "the PNG encoder cannot read its own output");
  packed->data[last_block / 8] &= (uint8_t) ~(1U << last_block % 8);
  bool has_room = end % 8 != 0 && end % 8 <= 5; // for the three zero bits that start a stored block
  return bytes_append(packed, has_room ? "\0\0\xff\xff" : "\0\0\0\xff\xff", has_room ? 4 : 5, error);
}

static bool by_libdeflate(const uint8_t *data, size_t size, int level, Bytes *packed, Error *error) {
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
  if (!compressor) return fail(error, NO_MEMORY);
  size_t most = libdeflate_deflate_compress_bound(compressor, size);
  bool done = memory_grow(&packed->data, &packed->capacity, most, 1, error);
  if (done) packed->size = libdeflate_deflate_compress(compressor, data, size, packed->data, most);
  libdeflate_free_compressor(compressor);
  return done;
}

// In the filtered rows of shaded art, a match of under six bytes costs more than it saves. zlib can be told
// to pass those over, which libdeflate cannot; and with a short search it is about as quick, and 3% smaller.
static bool by_zlib(const uint8_t *data, size_t size, int flush, Bytes *packed, Error *error) {
  z_stream stream = {.next_in = data, .avail_in = (uInt)size};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_FILTERED) != Z_OK)
    return fail(error, NO_MEMORY);
  deflateTune(&stream, 32, 64, LONGEST_MATCH, 6); // patient about a later match, but only six candidates
  size_t most = deflateBound(&stream, (uLong)size) + FLUSH_BYTES;
  bool done = memory_grow(&packed->data, &packed->capacity, most, 1, error);
  stream.next_out = packed->data;
  stream.avail_out = (uInt)most;
  done = done && (deflate(&stream, flush) >= Z_OK || fail(error, NO_MEMORY));
  packed->size = stream.total_out;
  deflateEnd(&stream);
  return done;
}

// Tries both on the middle of the band.
static bool prefers_zlib(const Bytes *plain, int level, Bytes *scratch, bool *prefers, Error *error) {
  size_t size = plain->size < SAMPLE_BYTES ? plain->size : SAMPLE_BYTES;
  const uint8_t *sample = plain->data + (plain->size - size) / 2;
  if (!by_zlib(sample, size, Z_FINISH, scratch, error)) return false;
  size_t by_it = scratch->size;
  if (!by_libdeflate(sample, size, level, scratch, error)) return false;
  *prefers = by_it < scratch->size;
  return true;
}

static bool compress_band(const Work *work, Bytes *plain, bool is_last, Bytes *packed, Error *error) {
  bool zlib = false, is_middling = work->level >= FIRST_LAZY_LEVEL && work->level < FIRST_OPTIMAL_LEVEL;
  if (is_middling && !prefers_zlib(plain, work->level, packed, &zlib, error)) return false;
  if (zlib) return by_zlib(plain->data, plain->size, is_last ? Z_FINISH : Z_SYNC_FLUSH, packed, error);
  return by_libdeflate(plain->data, plain->size, work->level, packed, error) &&
         (is_last || leave_open(packed, plain, error));
}

static bool deflate_band(void *context, int index, Error *error) {
  const Work *work = context;
  Band *band = &work->bands[index];
  Bytes plain = {0};
  bool done = work->make(work->context, index, &plain, error);
  band->plain_size = plain.size;
  band->adler = libdeflate_adler32(1, plain.data, plain.size);
  done = done && compress_band(work, &plain, index == work->count - 1, &band->packed, error);
  bytes_free(&plain);
  return done;
}

bool deflate_bands(int count, BandMaker *make, const void *context, int level, Bytes *out, Error *error) {
  Work work = {memory_array((size_t)count, sizeof(Band), error), count, level, make, context};
  if (!work.bands) return false;
  bool done = threads_run(count, deflate_band, &work, error) && bytes_append(out, "\x78\x9c", 2, error);
  uLong adler = 1;
  for (Band *band = work.bands; band < work.bands + count; band++) {
    done = done && bytes_append(out, band->packed.data, band->packed.size, error);
    adler = adler32_combine(adler, band->adler, (z_off_t)band->plain_size);
    bytes_free(&band->packed);
  }
  free(work.bands);
  uint32_t trailer = __builtin_bswap32((uint32_t)adler);
  return done && bytes_append(out, &trailer, sizeof trailer, error);
}
