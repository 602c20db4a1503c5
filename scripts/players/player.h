/* The player, which all atlases share. It allocates nothing and draws nothing: it gives quads to your
 * renderer. */
#ifndef ATLASRUN_PLAYER_1
#define ATLASRUN_PLAYER_1

#include <math.h>
#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
#define ATLASRUN_AS(type, value) static_cast<type>(value)
#else
#define ATLASRUN_AS(type, value) ((type)(value))
#endif

typedef struct {
  const char *image; /* the file's name; it holds straight alpha */
  int width, height;
  int is_data; /* its channels are data, never to be premultiplied */
  int mipmaps; /* how many mip levels are safe to draw from */
} AtlasrunPage;

/* On its page, in the page's pixels. */
typedef struct {
  int page, x, y, width, height;
} AtlasrunPiece;

/* A piece is transposed if `turn & 4`, then mirrored across if 1 and down if 2, and put at x, y in the cell.
 */
typedef struct {
  int piece, x, y, turn;
  const int *stops; /* how far its triangles' vertices lie along its sides, clockwise from 0 */
  int triangle_count;
} AtlasrunDraw;

/* Measured from the pivot. A point has no width or height. */
typedef struct {
  const char *name;
  float x, y, width, height;
} AtlasrunBox;

/* All but its draws are measured at the full size, whatever the atlas's resolution. */
typedef struct {
  const char *name;
  float width, height, pivot_x, pivot_y;
  const AtlasrunDraw *draws;
  const AtlasrunBox *boxes, *points;
  const float *slice; /* left, top, right and bottom; NULL unless it is a nine-slice */
  const char *meta;   /* JSON, or NULL */
  int draw_count, box_count, point_count;
} AtlasrunFrame;

/* It shows until `end`, in seconds from the start of a pass. */
typedef struct {
  const AtlasrunFrame *frame;
  double end;
} AtlasrunStep;

/* It happens as that step starts. */
typedef struct {
  const char *name;
  int step;
} AtlasrunEvent;

typedef struct {
  const char *name;
  const AtlasrunStep *steps;
  const AtlasrunEvent *events;
  double duration; /* of one pass, in seconds */
  int step_count, event_count, loops;
} AtlasrunClip;

typedef struct {
  const AtlasrunPage *pages;
  const AtlasrunPiece *pieces;
  const AtlasrunFrame *frames;
  const AtlasrunClip *clips;
  int page_count, piece_count, frame_count, clip_count;
  float resolution; /* the pages' pixels for each pixel of the full size */
} AtlasrunAtlas;

/* Where the pivot goes, and where a step of one pixel across and one down leads from there. */
typedef struct {
  float x, y, across_x, across_y, down_x, down_y;
} AtlasrunPlace;

/* u and v run from 0 to 1 over the page. */
typedef struct {
  float x, y, u, v;
} AtlasrunCorner;

/* The corners are the top left, top right, bottom right and bottom left one of the upright frame. */
typedef struct {
  int page, transposed; /* if so, u runs down the frame and v across it */
  AtlasrunCorner corners[4];
} AtlasrunQuad;

/* The next four give NULL if nothing has that name. */
static inline const AtlasrunFrame *atlasrun_frame(const AtlasrunAtlas *atlas, const char *name) {
  for (int at = 0; at < atlas->frame_count; at++)
    if (strcmp(atlas->frames[at].name, name) == 0) return &atlas->frames[at];
  return NULL;
}

static inline const AtlasrunClip *atlasrun_clip(const AtlasrunAtlas *atlas, const char *name) {
  for (int at = 0; at < atlas->clip_count; at++)
    if (strcmp(atlas->clips[at].name, name) == 0) return &atlas->clips[at];
  return NULL;
}

static inline const AtlasrunBox *atlasrun_box(const AtlasrunFrame *frame, const char *name) {
  for (int at = 0; at < frame->box_count; at++)
    if (strcmp(frame->boxes[at].name, name) == 0) return &frame->boxes[at];
  return NULL;
}

static inline const AtlasrunBox *atlasrun_point(const AtlasrunFrame *frame, const char *name) {
  for (int at = 0; at < frame->point_count; at++)
    if (strcmp(frame->points[at].name, name) == 0) return &frame->points[at];
  return NULL;
}

/* How many passes are complete. */
static inline double atlasrun_passes(const AtlasrunClip *clip, double seconds) {
  return clip->loops && clip->duration > 0 ? floor(seconds / clip->duration) : 0;
}

/* A clip that does not loop holds its last frame. */
static inline const AtlasrunFrame *atlasrun_frame_at(const AtlasrunClip *clip, double seconds) {
  double within = seconds - atlasrun_passes(clip, seconds) * clip->duration;
  int at = 0;
  while (at < clip->step_count - 1 && within >= clip->steps[at].end) at++;
  return clip->steps[at].frame;
}

/* Backwards, a step starts at its end. The last step of a clip that does not loop has no end. */
static inline double atlasrun_events_until(const AtlasrunClip *clip, double seconds, int backwards) {
  double passes = atlasrun_passes(clip, seconds), count = passes * clip->event_count;
  for (int at = 0; at < clip->event_count && fabs(seconds) > 0; at++) {
    int before = clip->events[at].step - !backwards;
    if (!clip->loops && before == clip->step_count - 1) break;
    if ((before < 0 ? 0 : clip->steps[before].end) <= seconds - passes * clip->duration) count++;
  }
  return count;
}

/* The name of event number `index`, from 0, of those between two times; NULL after the last. If each span
 * starts where the last one ended, each event is given once in each pass, however long the spans are. */
static inline const char *atlasrun_event(const AtlasrunClip *clip, double from, double to, int index) {
  double first = atlasrun_events_until(clip, from, to < from);
  double last = atlasrun_events_until(clip, to, to < from);
  if (!(index >= 0 && index < fabs(last - first))) return NULL;
  double at = fmod(to < from ? first - 1 - index : first + index, clip->event_count);
  return clip->events[ATLASRUN_AS(int, at < 0 ? at + clip->event_count : at)].name;
}

/* It turns clockwise where y points down. A negative scale mirrors the frame about its pivot. */
static inline AtlasrunPlace atlasrun_place(float x, float y, float radians, float scale_x, float scale_y) {
  float sine = sinf(radians), cosine = cosf(radians);
  AtlasrunPlace place = {x, y, cosine * scale_x, sine * scale_x, -sine * scale_y, cosine * scale_y};
  return place;
}

/* Rounded up, for software renderers that multiply it by the side again and drop the fraction. */
static inline float atlasrun_share(float part, int side) {
  float whole = ATLASRUN_AS(float, side), share = part / whole;
  return share * whole < part ? nextafterf(share, 1) : share;
}

/* A point of a draw, given in its upright pixels. */
static inline AtlasrunCorner atlasrun_corner(const AtlasrunAtlas *atlas, const AtlasrunFrame *frame,
                                             int index, AtlasrunPlace place, float across, float down) {
  const AtlasrunDraw *draw = &frame->draws[index];
  const AtlasrunPiece *piece = &atlas->pieces[draw->piece];
  const AtlasrunPage *page = &atlas->pages[piece->page];
  int transposed = draw->turn & 4;
  float x = (ATLASRUN_AS(float, draw->x) + across) / atlas->resolution - frame->pivot_x;
  float y = (ATLASRUN_AS(float, draw->y) + down) / atlas->resolution - frame->pivot_y;
  if (draw->turn & 1) across = ATLASRUN_AS(float, transposed ? piece->height : piece->width) - across;
  if (draw->turn & 2) down = ATLASRUN_AS(float, transposed ? piece->width : piece->height) - down;
  AtlasrunCorner corner;
  corner.x = place.x + x * place.across_x + y * place.down_x;
  corner.y = place.y + x * place.across_y + y * place.down_y;
  corner.u = atlasrun_share(ATLASRUN_AS(float, piece->x) + (transposed ? down : across), page->width);
  corner.v = atlasrun_share(ATLASRUN_AS(float, piece->y) + (transposed ? across : down), page->height);
  return corner;
}

/* `index` runs from 0 to below the frame's draw_count. A frame's quads never overlap. */
static inline AtlasrunQuad atlasrun_quad(const AtlasrunAtlas *atlas, const AtlasrunFrame *frame, int index,
                                         AtlasrunPlace place) {
  const AtlasrunPiece *piece = &atlas->pieces[frame->draws[index].piece];
  AtlasrunQuad quad;
  quad.page = piece->page;
  quad.transposed = frame->draws[index].turn >> 2;
  float width = ATLASRUN_AS(float, quad.transposed ? piece->height : piece->width);
  float height = ATLASRUN_AS(float, quad.transposed ? piece->width : piece->height);
  for (int at = 0; at < 4; at++)
    quad.corners[at] = atlasrun_corner(atlas, frame, index, place, at % 3 ? width : 0, at / 2 ? height : 0);
  return quad;
}

/* The same quad in parts, with `part` from 0 to below its draw's triangle_count. Quads leave a rare pinhole
 * in a turned frame, where one's corner lies on another's side. These triangles leave none. */
static inline void atlasrun_triangle(const AtlasrunAtlas *atlas, const AtlasrunFrame *frame, int index,
                                     int part, AtlasrunPlace place, AtlasrunCorner corners[3]) {
  const AtlasrunDraw *draw = &frame->draws[index];
  const AtlasrunPiece *piece = &atlas->pieces[draw->piece];
  float width = ATLASRUN_AS(float, draw->turn & 4 ? piece->height : piece->width);
  float height = ATLASRUN_AS(float, draw->turn & 4 ? piece->width : piece->height);
  corners[2] = atlasrun_corner(atlas, frame, index, place, width / 2, height / 2);
  for (int at = 0; at < 2; at++) {
    float way = ATLASRUN_AS(float, draw->stops[part + at]), back = way - width - height;
    float across = fminf(way, width) - fminf(fmaxf(back, 0), width);
    float down = fminf(fmaxf(way - width, 0), height) - fmaxf(back - width, 0);
    corners[at] = atlasrun_corner(atlas, frame, index, place, across, down);
  }
}

#endif
