// From a job's tables to a Job. Reads are raw, and all is copied: no script runs, or can matter, later.
#include <stdlib.h>
#include <string.h>

#include "codec/format.h"
#include "core/limits.h"
#include "core/tile.h"
#include "job_tables.h"

// Wide enough that a wrong place is reported as such, narrow enough that sums do not overflow.
enum { REACH = 1 << 24, REQUIRED = -REACH - 1 };

// The table on top of the stack, as messages name it: job.frames[3].draws[2].
typedef struct Place {
  const char *name;
  int index; // from 1; 0 for a table that is no list's entry
  const struct Place *parent;
} Place;

static void describe(const Place *place, char *text, size_t size) {
  const Place *chain[4];
  int depth = 0;
  for (; place; place = place->parent) chain[depth++] = place;
  size_t used = (size_t)snprintf(text, size, "job");
  while (depth-- > 0)
    used += (size_t)snprintf(text + used, size - used, chain[depth]->index ? ".%s[%d]" : ".%s",
                             chain[depth]->name, chain[depth]->index);
}

// The wrong value is on top.
_Noreturn static void refuse(lua_State *L, const Place *place, const char *wanted) {
  char path[128];
  describe(place, path, sizeof path);
  const char *found = lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1) : luaL_typename(L, -1);
  Error error;
  error_set(&error, ERROR_FAULT, "%s must be %s, not %s; correct the stage that set it", path, wanted, found);
  raise_error(L, &error);
  abort();
}

static int push_field(lua_State *L, const char *name) {
  lua_pushstring(L, name);
  return lua_rawget(L, -2);
}

static int read_int(lua_State *L, const Place *place, const char *name, int low, int high, int fallback) {
  int type = push_field(L, name), whole = 0;
  lua_Integer value = type == LUA_TNUMBER ? lua_tointegerx(L, -1, &whole) : fallback;
  if (type == LUA_TNIL ? fallback == REQUIRED : !whole || value < low || value > high) {
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "a whole number from %d to %d", low, high);
    refuse(L, &(Place){name, 0, place}, wanted);
  }
  lua_pop(L, 1);
  return (int)value;
}

static int read_offset(lua_State *L, const Place *place, const char *name, int fallback) {
  return read_int(L, place, name, -REACH, REACH, fallback);
}

static bool read_flag(lua_State *L, const char *name) {
  push_field(L, name);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

static void *new_array(lua_State *L, size_t count, size_t size) {
  Error error;
  void *array = memory_array(count, size, &error);
  if (array) return array;
  raise_error(L, &error);
  abort();
}

static char *read_text(lua_State *L, const Place *place, const char *name) {
  if (push_field(L, name) != LUA_TSTRING) refuse(L, &(Place){name, 0, place}, "a string");
  size_t length = 0;
  const char *text = lua_tolstring(L, -1, &length);
  char *copy = memcpy(new_array(L, length + 1, 1), text, length);
  lua_pop(L, 1);
  return copy;
}

static int read_choice(lua_State *L, const Place *place, const char *name, const char *const *choices,
                       const char *wanted) {
  int type = push_field(L, name), found = -1;
  for (int i = 0; type == LUA_TSTRING && choices[i]; i++)
    if (strcmp(choices[i], lua_tostring(L, -1)) == 0) found = i;
  if (found < 0 && type != LUA_TNIL) refuse(L, &(Place){name, 0, place}, wanted);
  lua_pop(L, 1);
  return found;
}

static const Format *read_format(lua_State *L, const Place *place) {
  int found = read_choice(L, place, "format", format_names, "the name of a format, such as \"png\"");
  return found < 0 ? NULL : formats[found];
}

static Image read_image(lua_State *L, const Place *place) {
  push_field(L, "image");
  const Image *image = test_image(L, -1);
  if (!image) refuse(L, &(Place){"image", 0, place}, "an image");
  Image share = image_share(image);
  lua_pop(L, 1);
  return share;
}

static Rect read_rect(lua_State *L, const Place *place) {
  Rect rect = {0};
  rect.x = read_offset(L, place, "x", REQUIRED);
  rect.y = read_offset(L, place, "y", REQUIRED);
  rect.width = read_int(L, place, "width", 0, REACH, REQUIRED);
  rect.height = read_int(L, place, "height", 0, REACH, REQUIRED);
  return rect;
}

// Of the list on top.
static int list_length(lua_State *L, const Place *place, int most) {
  if (lua_istable(L, -1) && lua_rawlen(L, -1) <= (lua_Unsigned)most) return (int)lua_rawlen(L, -1);
  char wanted[64];
  (void)snprintf(wanted, sizeof wanted, "a list of at most %d", most);
  refuse(L, place, wanted);
}

static void push_entry(lua_State *L, const Place *place) {
  if (lua_rawgeti(L, -1, place->index) != LUA_TTABLE) refuse(L, place, "a table");
}

static void read_frame(lua_State *L, const Place *place, Frame *frame) {
  frame->name = read_text(L, place, "name");
  frame->image = read_image(L, place);
  frame->data = read_flag(L, "data");
  frame->alone = frame->data || read_flag(L, "alone");
  frame->tile = push_field(L, "slice") != LUA_TNIL;
  lua_pop(L, 1);
  frame->whole = frame->alone || frame->tile;
  frame->format = read_format(L, place);
  frame->quality = read_int(L, place, "quality", 0, 100, -1);
  int shade = read_int(L, place, "backdrop", 0, 0xffffff, -1);
  frame->backdrop = shade < 0 ? 0 : pixel_of(shade >> 16, shade >> 8 & 255, shade & 255, 255);
}

static void read_cuts(lua_State *L, const Place *place, Rects *cuts) {
  int count =
      push_field(L, "cuts") == LUA_TNIL ? 0 : list_length(L, &(Place){"cuts", 0, place}, LIMIT_PIECES);
  if (count) cuts->items = new_array(L, (size_t)count, sizeof(Rect));
  for (; cuts->count < count; cuts->count++) {
    Place at = {"cuts", cuts->count + 1, place};
    push_entry(L, &at);
    cuts->items[cuts->count] = read_rect(L, &at);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void read_layout(lua_State *L, const Place *place, Frame *frame) {
  Place box = {"box", 0, place};
  if (push_field(L, "box") != LUA_TTABLE) refuse(L, &box, "a table of x, y, width and height");
  frame->box = read_rect(L, &box);
  lua_pop(L, 1);

  read_cuts(L, place, &frame->cuts);
  push_field(L, "draws");
  int count = list_length(L, &(Place){"draws", 0, place}, LIMIT_PIECES);
  frame->draws = new_array(L, (size_t)count, sizeof(Draw));
  for (; frame->draw_count < count; frame->draw_count++) {
    Place at = {"draws", frame->draw_count + 1, place};
    Draw *draw = &frame->draws[frame->draw_count];
    push_entry(L, &at);
    draw->piece = read_offset(L, &at, "piece", REQUIRED) - 1;
    draw->x = read_offset(L, &at, "x", REQUIRED);
    draw->y = read_offset(L, &at, "y", REQUIRED);
    draw->turn = read_int(L, &at, "turn", 0, 7, 0);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

// Of the list on top, which is popped.
static void read_frame_list(lua_State *L, Job *job, bool laid_out) {
  int count = list_length(L, &(Place){"frames"}, LIMIT_FRAMES);
  job->frames = new_array(L, (size_t)count, sizeof(Frame));
  job->frame_count = count;
  for (int f = 0; f < count; f++) {
    Place place = {"frames", f + 1};
    push_entry(L, &place);
    read_frame(L, &place, &job->frames[f]);
    if (laid_out) {
      read_layout(L, &place, &job->frames[f]);
      job->frames[f].tile |= image_is_tile(&job->frames[f].image);
    }
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void read_frames(lua_State *L, int list, Job *job) {
  lua_pushvalue(L, list);
  read_frame_list(L, job, false);
}

void read_lone_frame(lua_State *L, Frame *frame) {
  read_frame(L, &(Place){"frames"}, frame);
}

static void read_pieces(lua_State *L, Job *job) {
  push_field(L, "pieces");
  int count = list_length(L, &(Place){"pieces"}, LIMIT_PIECES);
  job->pieces = new_array(L, (size_t)count, sizeof(Piece));
  job->piece_capacity = (size_t)count;
  for (; job->piece_count < count; job->piece_count++) {
    Place place = {"pieces", job->piece_count + 1};
    Piece *piece = &job->pieces[job->piece_count];
    push_entry(L, &place);
    piece->frame = read_offset(L, &place, "frame", REQUIRED) - 1;
    piece->rect = read_rect(L, &place);
    piece->page = read_int(L, &place, "page", 1, REACH, 0) - 1;
    piece->x = read_offset(L, &place, "page_x", piece->page < 0 ? 0 : REQUIRED);
    piece->y = read_offset(L, &place, "page_y", piece->page < 0 ? 0 : REQUIRED);
    piece->turn = read_int(L, &place, "turn", 0, 7, 0);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void read_page(lua_State *L, const Place *place, Page *page, int border) {
  page->image = read_image(L, place);
  page->border = read_int(L, place, "border", 0, LIMIT_BORDER, border);
  page->block = read_int(L, place, "block", 1, LIMIT_BLOCK, 0);
  page->mipmaps = read_int(L, place, "mipmaps", 0, LIMIT_MIPMAPS, 0);
  page->bled = read_flag(L, "bled");
  page->data = read_flag(L, "data");
  page->format = read_format(L, place);
  page->quality = read_int(L, place, "quality", 0, 100, -1);
  int type = push_field(L, "bytes");
  if (type != LUA_TNIL && type != LUA_TSTRING) refuse(L, &(Place){"bytes", 0, place}, "a string");
  Error error;
  if (!bytes_append(&page->bytes, lua_tostring(L, -1), lua_rawlen(L, -1), &error)) raise_error(L, &error);
  lua_pop(L, 1);
}

static void read_pages(lua_State *L, Job *job) {
  push_field(L, "pages");
  int count = list_length(L, &(Place){"pages"}, LIMIT_PIECES);
  job->pages = new_array(L, (size_t)count, sizeof(Page));
  job->page_capacity = (size_t)count;
  job->page_count = count;
  for (int p = 0; p < count; p++) {
    Place place = {"pages", p + 1};
    push_entry(L, &place);
    read_page(L, &place, &job->pages[p], job->border);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void read_job(lua_State *L, int table, Job *job) {
  static const char *const edges[] = {"clear", "extend", "auto", NULL};
  luaL_checktype(L, table, LUA_TTABLE);
  lua_pushvalue(L, table);
  job->border = read_int(L, NULL, "border", 0, LIMIT_BORDER, REQUIRED);
  job->block = read_int(L, NULL, "block", 1, LIMIT_BLOCK, 1);
  job->mipmaps = read_int(L, NULL, "mipmaps", 0, LIMIT_MIPMAPS, 0);
  job->edge = (EdgeRule)max_int(read_choice(L, NULL, "edge", edges, "\"clear\", \"extend\" or \"auto\""),
                                EDGES_CLEAR);
  job->max_size = read_int(L, NULL, "max_size", 1, LIMIT_SIDE, 0);
  push_field(L, "frames");
  read_frame_list(L, job, true);
  read_pieces(L, job);
  read_pages(L, job);
  lua_pop(L, 1);
}

static int release_job(lua_State *L) {
  job_free(luaL_checkudata(L, 1, "atlasrun.job"));
  return 0;
}

Job *push_job(lua_State *L) {
  static const HandleType type = {"atlasrun.job", release_job};
  Job *job = push_handle(L, &type, sizeof(Job));
  lua_toclose(L, -1);
  return job;
}
