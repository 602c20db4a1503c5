// The matte of one frame, worked out in a window round its figure. cover.c measures each pixel's colour,
// regions.c (on a screen) or plain.c sorts the pixels into kinds by shape, and unmix.c takes the backdrop out
// of the mixed ones. The thresholds throughout were chosen by the error on films of varied art whose right
// key is known.
#ifndef KEY_MATTE_H
#define KEY_MATTE_H

#include <stdlib.h>

#include "core/plane.h"
#include "core/tint.h"
#include "stages/key/backdrop.h"
#include "stages/key/history.h"

enum {
  FULL = 1024,       // opaque, in the planes
  MATTE_FRINGE = 12, // pixels round what plainly differs from the backdrop, into which faint smoke reaches
  MATTE_PAD = 3,     // pixels round the window that repeat its edge, so that each one in it has neighbours
};

#define PERCENT(share) ((Level)(FULL * (share) / 100))

typedef enum {
  KIND_CLEAR,  // bare backdrop
  KIND_VEIL,   // seen through: smoke, glow, shadow
  KIND_RIM,    // by an edge, where figure and backdrop may share the pixel
  KIND_SOLID,  // left exactly as it is
  KIND_BEYOND, // the padding, into which nothing spreads
} Kind;

typedef struct {
  Rect window; // in the picture, inside any bars
  int x, y;    // its corner in the frame
  bool screen; // the backdrop is vivid
  const Backdrop *backdrop;
  Style style;
  int shaded_from, shaded_to; // the indices between which shadows have been lifted into `behind`
  float tolerance;            // the opacity up to which the user wants everything cleared
  const KeySettings *settings;
  Questions *questions;
  const Questions *settled;
  Suspects *suspects;

  Planes planes;
  int steps[4];         // from an index to its four neighbours
  Pixel *seen, *behind; // the picture, and the backdrop's field
  Level *cover;         // the likeliest opacity if the figure has no tint; over FULL for the opposite hue
  Level *purity;        // FULL less the share of the backdrop's tint that the pixel shows
  Level *doubt;         // in its place on a plain backdrop: how little the picture says of the rim's opacity
  Level *distance;      // from the backdrop in the channel that differs most, in levels
  Level *kind;
  Level *scratch[5]; // two that follow each other may serve as a plane of int
  int *list;         // room for an index a pixel
  float blur;        // 1 if chroma is at half size, as in video and JPEG; 0 if it is as sharp as luma
} Matte;

// Allocates the planes, and fills all but `kind`.
bool matte_measure(Matte *matte, const Image *image, Error *error);

// Each fills its planes from `seen` and `behind`: on a screen `cover`, `purity` and `distance`; on a plain
// backdrop `cover` with the least opacity that is possible, and `distance` with the contrast.
void matte_measure_cover(const Matte *matte);
void matte_measure_contrast(const Matte *matte);

void matte_fill_padding(const Matte *matte, Level *plane, Level value);

// Each fills `kind`, by way of the steps below. Those may overwrite the first three scratch planes.
void matte_sort_screen(Matte *matte);
void matte_sort_plain(Matte *matte);

// Moves the part of `mask` that joins the backdrop round the figure into `outside`.
void matte_find_outside(const Matte *matte, Level *mask, Level *outside);

// Makes solid what the options `protect` and `pockets` keep.
void matte_protect(const Matte *matte);

// Whether a pixel only darkens the backdrop.
bool matte_is_shady(const Matte *matte, int at);

// Makes the pixels in `shadow` part of the backdrop, which is then no longer its field. Marks
// where it has changed in the third scratch plane.
void matte_lift_shadows(Matte *matte, Level *shadow);

// On a plain backdrop, in order.

Style matte_measure_style(const Matte *matte);

// Clears the gaps that the figure encloses, and says whether there is one. Overwrites the last scratch
// plane too.
bool matte_find_pockets(const Matte *matte, const Level *bare);

// Clears faint specks, and with `smears` larger marks too. Says whether there was one.
bool matte_clear_stains(const Matte *matte, bool smears);

// Makes solid the paint that the backdrop reached through a broken outline, and takes it out of `bare`.
void matte_close_bays(const Matte *matte, Level *bare);

// Makes veils of glow and smoke. Overwrites the last scratch plane too.
void matte_find_glows(const Matte *matte);

// Marks the shadows in the first scratch plane, and says whether there is one.
bool matte_find_shadows(const Matte *matte);

// Marks the rim, and gives it a first opacity as `cover`. Overwrites every scratch plane.
void matte_find_slopes(const Matte *matte);

// Instead of that, gives the figure the outline of its style, whose pixels need no unmixing. Overwrites the
// first four scratch planes.
void matte_draw_outline(const Matte *matte);

// On a screen, in order.

// Starts `kind` as clear, solid and padding, and marks in `bare` all that looks like bare backdrop.
// `smooth` is the blurred cover, and is left as it is.
void matte_find_clear(const Matte *matte, const Level *smooth, Level *bare);

// Spreads KIND_VEIL from the pixels that are clear or veil over the solid ones that can be seen through.
void matte_find_veils(const Matte *matte);

// Clears the small, faint veils that a codec leaves where the figure has been.
void matte_clear_blots(const Matte *matte);

// Makes veils of the shaded gaps and the glass among what is still solid.
void matte_judge_tinted(const Matte *matte);

// Turns `seen` into the keyed picture.
bool matte_unmix(const Matte *matte, Error *error);

// Puts the shadows that were lifted under the keyed picture.
void matte_restore_shadows(const Matte *matte);

// The index of the first pixel of a row of the window.
static inline int matte_row(const Matte *matte, int y) {
  return (y + MATTE_PAD) * matte->planes.width + MATTE_PAD;
}

// Whether the backdrop can be mistaken for ink, and shows no shadow.
static inline bool matte_is_dark(const Matte *matte) {
  return yuv_of(vec_of(matte->backdrop->shade))[0] < 64;
}

// The contrast, in levels, that the backdrop's noise can have.
static inline float matte_noise(const Matte *matte) {
  return 1.5f + matte->blur + 2.5f * matte->backdrop->noise;
}

// The contrast, in levels, that a stain on the backdrop can have.
static inline float matte_stain(const Matte *matte) {
  return 2 * matte_noise(matte) + 14 * matte->blur;
}

// From 0 to 1, how unlikely it is that paint has the backdrop's colour. Much is white or black, but little is
// exactly one grey.
static inline float matte_rarity(const Matte *matte) {
  float luma = yuv_of(vec_of(matte->backdrop->shade))[0];
  return ramp(min_float(luma, 255 - luma), 16, 64);
}

// A pixel's luma and chroma, less the backdrop's.
static inline Vec matte_difference(const Matte *matte, int at) {
  return yuv_of(vec_of(matte->seen[at]) - vec_of(matte->behind[at]));
}

// How far a colour lies from every mix of the backdrop with another, in levels.
static inline float matte_off_mix(const Matte *matte, Vec color, Vec other) {
  const Vec weight = {1 - 0.4f * matte->blur, 1, 1};
  return vec_length((color - other * clamp_float(vec_share(color * weight, other * weight), 0, 1)) * weight);
}

#endif
