#include "stages/key/findings.h"

#include <stdio.h>

#include "stages/key/color.h"
#include "stages/key/shade.h"

static void add_shade(Findings *findings, Pixel shade) {
  const int drift = 64; // levels by which one backdrop may change through a clip
  for (int i = 0; i < findings->shade_count; i++)
    if (pixel_distance(findings->shades[i], shade) <= drift) return;
  if (findings->shade_count < FINDINGS_BACKDROPS) findings->shades[findings->shade_count++] = shade;
}

bool findings_add(Findings *findings, Step *step, const Frame *frame, const Scene *scene, const Keyed *keyed,
                  Error *error) {
  const Suspects *suspects = &keyed->suspects;
  add_shade(findings, keyed->shade);
  if (scene->bars.shape > findings->bars) findings->bars = scene->bars.shape;
  findings->outline = max_float(findings->outline, keyed->outline);
  findings->suspect_frames += suspects->count > 0;
  if (suspects->count > findings->most_suspects) {
    findings->most_suspects = suspects->count;
    findings->worst = step->mark_count;
  }
  for (int i = 0; i < SUSPECT_PATCHES && suspects->patches[i].count; i++)
    if (!step_mark(step, frame, suspects->patches[i].box, suspects->patches[i].count, error)) return false;
  return true;
}

static void tell_backdrops(const Findings *findings, Step *step) {
  static const char *const bars[] = {[BARS_NONE] = "",
                                     [BARS_LINE] = ", and a line along the picture's edge",
                                     [BARS_PAIR] = ", and the bars beside it",
                                     [BARS_FRAME] = ", and the frame round it"};
  char list[32 * FINDINGS_BACKDROPS];
  for (int i = 0, length = 0; i < findings->shade_count; i++) {
    Pixel shade = findings->shades[i];
    length += snprintf(list + length, sizeof list - (size_t)length, "%s%s#%02x%02x%02x", i ? " or " : "",
                       shade_name(shade), pixel_channel(shade, 0), pixel_channel(shade, 1),
                       pixel_channel(shade, 2));
  }
  step_note(step, "key: removed a backdrop of %s%s", list, bars[findings->bars]);
}

void findings_tell(const Findings *findings, Step *step) {
  if (findings->shade_count) tell_backdrops(findings, step);
  if (findings->outline > 0 && ((const KeySettings *)step->settings)->outline < 0)
    step_note(step,
              "key: the figure is drawn with lines of the backdrop's colour, so it keeps an outline of %.1f "
              "px. `outline` sets another width, or 0 for none",
              (double)findings->outline);
  if (!findings->suspect_frames) return;
  const Mark *worst = &step->marks[findings->worst];
  step_note(
      step,
      "key: kept pixels of about the backdrop's colour as paint in %d frame%s. Most are in %s: %d, with the "
      "largest patch at (%d, %d). If they are gaps, set pockets = \"clear\"",
      findings->suspect_frames, findings->suspect_frames == 1 ? "" : "s", worst->frame,
      findings->most_suspects, worst->box.x + worst->box.width / 2, worst->box.y + worst->box.height / 2);
}
