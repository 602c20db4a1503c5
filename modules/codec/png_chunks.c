#include "codec/png_chunks.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "codec/profile.h"
#include "core/limits.h"

enum { SIGNATURE_BYTES = 8, FRAMING_BYTES = 12 };

// ITU-T H.273's codes for HDR.
enum { TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

Chunk png_chunk_named(const uint8_t *file, size_t size, const char *name) {
  for (size_t at = SIGNATURE_BYTES; at + FRAMING_BYTES <= size;) {
    size_t length = png_get_uint_32(file + at);
    const uint8_t *kind = file + at + 4, *body = kind + 4;
    if (length > size - at - FRAMING_BYTES || memcmp(kind, "IDAT", 4) == 0) break;
    if (memcmp(kind, name, 4) == 0)
      return (Chunk){body, length, crc32_z(0, kind, length + 4) == png_get_uint_32(body + length)};
    at += length + FRAMING_BYTES;
  }
  return (Chunk){0};
}

// By H.273's codes. Browsers show BT.709's curve and its kin as sRGB's.
static bool primaries_of_codes(Chunk codes, Primaries *primaries) {
  static const Primaries known[] = {
      [1] = {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}},
      [4] = {{0.31, 0.316}, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}},
      [5] = {{0.3127, 0.329}, {0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}},
      [6] = {{0.3127, 0.329}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}},
      [7] = {{0.3127, 0.329}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}},
      [9] = {{0.3127, 0.329}, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}},
      [11] = {{0.314, 0.351}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}},
      [12] = {{0.3127, 0.329}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}},
  };
  static const struct {
    int code;
    double gamma;
  } curves[] = {{1, 0}, {4, 2.2}, {5, 2.8}, {6, 0}, {8, 1}, {13, 0}, {14, 0}, {15, 0}, {17, 2.6}};
  int code = codes.data[0];
  bool full_range_rgb = codes.data[2] == 0 && codes.data[3] == 1;
  if (!full_range_rgb || code >= (int)(sizeof known / sizeof *known) || !known[code].white[1]) return false;
  for (size_t i = 0; i < sizeof curves / sizeof *curves; i++) {
    if (curves[i].code != codes.data[1]) continue;
    *primaries = known[code];
    primaries->gamma = curves[i].gamma;
    return true;
  }
  return false;
}

// The stream has a checksum of its own. A profile that fails it is left out, as browsers leave it.
static bool inflate_profile(Chunk chunk, Bytes *profile, Error *error) {
  const uint8_t *name_end = chunk.data ? memchr(chunk.data, 0, chunk.size) : NULL;
  size_t start = name_end ? (size_t)(name_end - chunk.data) + 2 : SIZE_MAX;
  if (start >= chunk.size) return true;
  z_stream stream = {.next_in = (Bytef *)chunk.data + start, .avail_in = (uInt)(chunk.size - start)};
  if (inflateInit(&stream) != Z_OK) return fail(error, "out of memory for a colour profile");
  int status = Z_OK;
  bool done = true;
  while (done && status == Z_OK) {
    uint8_t buffer[1 << 14];
    stream.next_out = buffer;
    stream.avail_out = sizeof buffer;
    status = inflate(&stream, Z_NO_FLUSH);
    done = stream.total_out <= LIMIT_PROFILE_BYTES
               ? bytes_append(profile, buffer, sizeof buffer - stream.avail_out, error)
               : fail(error, "its colour profile is over the limit of %d MiB; export it again as sRGB",
                      LIMIT_PROFILE_BYTES >> 20);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END) profile->size = 0;
  return done;
}

static double fraction_at(Chunk chunk, size_t index) {
  return png_get_uint_32(chunk.data + 4 * index) / 1e5;
}

static bool profile_of_numbers(Chunk corners, Chunk gamma, Bytes *profile, Error *error) {
  // The standard has writers of sRGB put 1/2.2 for its curve, and some round that to 0.45.
  static const double SRGB_GAMMA = 1 / 2.2, ROUNDING = 0.005;
  if (!corners.sound || corners.size != 32 || !gamma.sound || gamma.size != 4) return true;
  double stated = fraction_at(gamma, 0);
  if (stated <= 0) return true;
  Primaries primaries = {.gamma = fabs(stated - SRGB_GAMMA) < ROUNDING ? 0 : 1 / stated};
  double *points[] = {primaries.white, primaries.red, primaries.green, primaries.blue};
  for (size_t i = 0; i < 8; i++) {
    points[i / 2][i % 2] = fraction_at(corners, i);
    if (points[i / 2][i % 2] > 1) return true;
  }
  return profile_from_primaries(&primaries, profile, error);
}

bool png_chunks_profile(const uint8_t *file, size_t size, Bytes *profile, Error *error) {
  Chunk codes = png_chunk_named(file, size, "cICP");
  bool coded = codes.sound && codes.size == 4;
  Primaries primaries;
  if (coded && primaries_of_codes(codes, &primaries))
    return profile_from_primaries(&primaries, profile, error);
  if (!inflate_profile(png_chunk_named(file, size, "iCCP"), profile, error)) return false;
  if (profile->size) return true;
  if (coded && (codes.data[1] == TRANSFER_PQ || codes.data[1] == TRANSFER_HLG))
    return fail(error, "this PNG is HDR, with no profile for other screens; export it again as sRGB, or keep "
                       "its values with color = \"stored\"");
  return png_chunk_named(file, size, "sRGB").data ||
         profile_of_numbers(png_chunk_named(file, size, "cHRM"), png_chunk_named(file, size, "gAMA"), profile,
                            error);
}
