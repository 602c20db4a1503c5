#include "codec/solids.h"

#include "core/palette.h"

// The pixels that were given one colour.
typedef struct {
  int64_t solid, sums[3]; // the solid ones, and their colours in the source
  bool translucent;
  Pixel for_solid, for_translucent;
} Users;

// Returns how many visible colours they need.
static int choose(Users *users, Pixel color, int least_raised) {
  int64_t solid = users->solid;
  if (solid && pixel_alpha(color) >= least_raised) {
    users->for_solid = users->for_translucent = color | pixel_of(0, 0, 0, 255);
    return 1;
  }
  int mean[3] = {0};
  for (int c = 0; solid && c < 3; c++) mean[c] = (int)((users->sums[c] + solid / 2) / solid);
  users->for_solid = pixel_of(mean[0], mean[1], mean[2], 255);
  users->for_translucent = pixel_alpha(color) ? color : 0;
  return (solid > 0) + (users->translucent && pixel_alpha(color));
}

int solids_restore(Image *reduced, const Image *source, int least_raised) {
  Palette palette = {0};
  Users all[PALETTE_COLORS] = {0};
  for (size_t i = 0; i < image_area(source); i++) {
    int alpha = pixel_alpha(source->pixels[i]);
    if (!alpha) continue;
    int index = palette_add(&palette, reduced->pixels[i]);
    if (index < 0) return 0;
    all[index].translucent |= alpha < 255;
    all[index].solid += alpha == 255;
    for (int c = 0; alpha == 255 && c < 3; c++) all[index].sums[c] += pixel_channel(source->pixels[i], c);
  }
  int count = 1;
  for (int i = 0; i < palette.count; i++) count += choose(&all[i], palette.colors[i], least_raised);
  for (size_t i = 0; i < image_area(source); i++) {
    int alpha = pixel_alpha(source->pixels[i]);
    const Users *users = alpha ? &all[palette_add(&palette, reduced->pixels[i])] : NULL;
    reduced->pixels[i] = !users ? 0 : alpha == 255 ? users->for_solid : users->for_translucent;
  }
  return count;
}
