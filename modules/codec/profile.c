#include "codec/profile.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

#include "os/thread.h"

// Offsets in an ICC header. The date, which some editors stamp on each export, does not tell profiles apart.
enum { SPACE_AT = 16, DATE_AT = 24, DATE_END = 36, ID_AT = 84, HEADER_BYTES = 128 };

// More profiles than one folder of art has in turn.
enum { CACHED = 16 };

// In CIE76 units, where about 2 can just be seen. The sRGB profiles in use differ in their rounding, and
// in the length of their curves; a plain gamma of 2.2 is off by more, in the shadows.
static const double SRGB_TOLERANCE = 1.2;

struct Conversion {
  Bytes profile;
  Samples samples;
  cmsHTRANSFORM transform; // NULL if there is nothing to do
  int users;               // the cache is one
};

static Mutex lock;
static bool has_lock;
static Conversion *cache[CACHED];
static int oldest;

__attribute__((constructor)) static void open_lock(void) {
  Error ignored;
  has_lock = mutex_open(&lock, &ignored);
}

static bool is_deep(Samples samples) {
  return samples == SAMPLES_RGBA16 || samples == SAMPLES_GREY16;
}

static cmsUInt32Number grey_layout(int bytes) {
  return COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(bytes);
}

// 0 if the profile is not for such samples.
static cmsUInt32Number layout_of(cmsColorSpaceSignature space, Samples samples) {
  if (samples == SAMPLES_INKS8) return space == cmsSigCmykData ? TYPE_CMYK_8_REV : 0;
  if (space == cmsSigRgbData) return is_deep(samples) ? TYPE_RGBA_16 : TYPE_RGBA_8;
  bool grey = samples == SAMPLES_GREY8 || samples == SAMPLES_GREY16;
  return grey && space == cmsSigGrayData ? grey_layout(is_deep(samples) ? 2 : 1) : 0;
}

// The ICC's own version 4 profiles of sRGB are tables that restyle the colours, so only the name tells.
static bool is_srgb_table(cmsHPROFILE profile) {
  char name[16] = "";
  cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", name, sizeof name);
  return !cmsIsMatrixShaper(profile) && strncmp(name, "sRGB", 4) == 0;
}

// Judged by what it does to a grid of colours, since sRGB goes by many names.
static bool acts_as_srgb(cmsHPROFILE profile, cmsHPROFILE srgb) {
  static const uint8_t levels[] = {0, 10, 24, 48, 96, 160, 255};
  enum { LEVELS = sizeof levels };
  bool grey = cmsGetColorSpace(profile) == cmsSigGrayData;
  cmsHPROFILE lab = cmsCreateLab4Profile(NULL);
  cmsHTRANSFORM own = cmsCreateTransform(profile, grey ? grey_layout(1) : TYPE_RGBA_8, lab, TYPE_Lab_DBL,
                                         INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
  cmsHTRANSFORM standard =
      cmsCreateTransform(srgb, TYPE_RGBA_8, lab, TYPE_Lab_DBL, INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
  bool same = own && standard;
  for (int i = 0; same && i < (grey ? LEVELS : LEVELS * LEVELS * LEVELS); i++) {
    int red = levels[i % LEVELS];
    Pixel color = grey ? pixel_of(red, red, red, 0)
                       : pixel_of(red, levels[i / LEVELS % LEVELS], levels[i / LEVELS / LEVELS], 0);
    cmsCIELab seen, wanted;
    cmsDoTransform(own, &color, &seen, 1);
    cmsDoTransform(standard, &color, &wanted, 1);
    same = cmsDeltaE(&seen, &wanted) <= SRGB_TOLERANCE;
  }
  if (own) cmsDeleteTransform(own);
  if (standard) cmsDeleteTransform(standard);
  cmsCloseProfile(lab);
  return same;
}

// littleCMS is quick and exact with 8-bit RGB. Otherwise it samples the conversion on a coarse grid, which
// misses the steep start of a curve.
static cmsUInt32Number flags_for(cmsUInt32Number layout) {
  if (T_BYTES(layout) == 2) return cmsFLAGS_NOOPTIMIZE;
  return T_CHANNELS(layout) == 1 ? cmsFLAGS_GRIDPOINTS(255) : 0;
}

static cmsHTRANSFORM make_transform(const Bytes *bytes, Samples samples) {
  cmsHPROFILE profile = cmsOpenProfileFromMem(bytes->data, (cmsUInt32Number)bytes->size);
  cmsHPROFILE srgb = cmsCreate_sRGBProfile();
  cmsUInt32Number layout = profile && srgb ? layout_of(cmsGetColorSpace(profile), samples) : 0;
  cmsHTRANSFORM transform = NULL;
  if (layout && (samples == SAMPLES_INKS8 || !(is_srgb_table(profile) || acts_as_srgb(profile, srgb))))
    transform = cmsCreateTransform(profile, layout, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, flags_for(layout));
  cmsCloseProfile(profile);
  cmsCloseProfile(srgb);
  return transform;
}

// These three need the lock.
static void release(Conversion *conversion) {
  if (!conversion || --conversion->users) return;
  if (conversion->transform) cmsDeleteTransform(conversion->transform);
  bytes_free(&conversion->profile);
  free(conversion);
}

static Conversion *find(const uint8_t *profile, size_t size, Samples samples) {
  for (int i = 0; i < CACHED && cache[i]; i++) {
    const Bytes *known = &cache[i]->profile;
    if (cache[i]->samples == samples && known->size == size && memcmp(known->data, profile, DATE_AT) == 0 &&
        memcmp(known->data + DATE_END, profile + DATE_END, ID_AT - DATE_END) == 0 &&
        memcmp(known->data + HEADER_BYTES, profile + HEADER_BYTES, size - HEADER_BYTES) == 0)
      return cache[i];
  }
  return NULL;
}

static Conversion *add(const uint8_t *profile, size_t size, Samples samples, Error *error) {
  Conversion *conversion = memory_array(1, sizeof *conversion, error);
  if (!conversion || !bytes_append(&conversion->profile, profile, size, error)) {
    free(conversion);
    return NULL;
  }
  conversion->samples = samples;
  conversion->transform = make_transform(&conversion->profile, samples);
  conversion->users = 1;
  release(cache[oldest]);
  cache[oldest] = conversion;
  oldest = (oldest + 1) % CACHED;
  return conversion;
}

static bool has_header(size_t size) {
  return size > HEADER_BYTES && size <= UINT32_MAX;
}

bool conversion_open(Conversion **conversion, const uint8_t *profile, size_t size, Samples samples,
                     Error *error) {
  *conversion = NULL;
  if (!has_header(size)) return true;
  if (!has_lock) return fail(error, "the system has no lock to spare for colour profiles; run again");
  mutex_lock(&lock);
  Conversion *found = find(profile, size, samples);
  if (!found) found = add(profile, size, samples, error);
  if (found && found->transform) {
    found->users++;
    *conversion = found;
  }
  mutex_unlock(&lock);
  return found != NULL;
}

void conversion_run(const Conversion *conversion, const void *samples, Image *image) {
  size_t row_bytes = (size_t)image->width * (is_deep(conversion->samples) ? 8 : 4);
  for (int y = 0; y < image->height; y++)
    cmsDoTransform(conversion->transform, (const uint8_t *)samples + (size_t)y * row_bytes,
                   image_row(image, y), (cmsUInt32Number)image->width);
}

void conversion_close(Conversion *conversion) {
  if (!conversion) return;
  mutex_lock(&lock);
  release(conversion);
  mutex_unlock(&lock);
}

static bool is_grey(const Image *image) {
  for (size_t i = 0; i < image_area(image); i++)
    if ((image->pixels[i] ^ image->pixels[i] >> 8) & 0xffff) return false;
  return true;
}

bool profile_convert(const uint8_t *profile, size_t size, Image *image, Error *error) {
  bool grey = has_header(size) && memcmp(profile + SPACE_AT, "GRAY", 4) == 0 && is_grey(image);
  Conversion *conversion = NULL;
  bool done = conversion_open(&conversion, profile, size, grey ? SAMPLES_GREY8 : SAMPLES_RGBA8, error) &&
              (!conversion || image_own(image, error));
  if (done && conversion) conversion_run(conversion, image->pixels, image);
  conversion_close(conversion);
  return done;
}

static cmsCIExyY chromaticity(const double xy[2]) {
  return (cmsCIExyY){xy[0], xy[1], 1};
}

bool profile_from_primaries(const Primaries *primaries, Bytes *profile, Error *error) {
  static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  if (primaries->white[1] <= 0) return true;
  cmsToneCurve *curve = primaries->gamma > 0 ? cmsBuildGamma(NULL, primaries->gamma)
                                             : cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
  if (!curve) return fail(error, "out of memory for a colour profile");
  cmsCIExyY white = chromaticity(primaries->white);
  cmsCIExyYTRIPLE corners = {chromaticity(primaries->red), chromaticity(primaries->green),
                             chromaticity(primaries->blue)};
  cmsHPROFILE made = cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve});
  uint8_t saved[2048]; // it takes under 700
  cmsUInt32Number size = sizeof saved;
  bool done = !made || !cmsSaveProfileToMem(made, saved, &size) || bytes_append(profile, saved, size, error);
  cmsCloseProfile(made);
  cmsFreeToneCurve(curve);
  return done;
}
