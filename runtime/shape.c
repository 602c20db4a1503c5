// Measures of inked shapes: the best place of one image on another, islands of ink, and onion skins.
#include "binding.h"
#include "core/limits.h"
#include "core/threads.h"
#include "shape/bodies.h"
#include "shape/islands.h"
#include "shape/match.h"
#include "shape/overlap.h"
#include "shape/skins.h"

#define CHART_TYPE "atlasrun.chart"

// Beyond any pivot that is of use, and near enough that sums do not overflow.
enum { REACH = 1 << 28 };

// Pushes an entry of the list in the first argument.
static void push_entry(lua_State *L, int index) {
  luaL_argcheck(L, lua_rawgeti(L, 1, index + 1) == LUA_TTABLE, 1, "each entry must be a table");
}

// Fields of the table on top. They are read raw, so that no script runs and frees an image that was read
// before.
static int integer_field(lua_State *L, const char *name, int low, int high) {
  lua_pushstring(L, name);
  lua_rawget(L, -2);
  int value = check_int(L, lua_gettop(L), low, high);
  lua_pop(L, 1);
  return value;
}

static const Image *image_field(lua_State *L, const char *name) {
  lua_pushstring(L, name);
  lua_rawget(L, -2);
  const Image *image = check_image(L, lua_gettop(L));
  lua_pop(L, 1);
  return image;
}

static int list_length(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 1) <= LIMIT_PIECES, 1, "the list is too long");
  return (int)lua_rawlen(L, 1);
}

typedef struct {
  Search search;
  int tolerance;
  Shift best;
} Question;

static bool answer_overlap(void *context, int index, Error *error) {
  Question *question = (Question *)context + index;
  return overlap_best(&question->search, &question->best, error);
}

static bool answer_match(void *context, int index, Error *error) {
  Question *question = (Question *)context + index;
  return match_best(&question->search, question->tolerance, &question->best, error);
}

static int answer_all(lua_State *L, Task *answer, int tolerance) {
  int count = list_length(L);
  Question *questions = lua_newuserdatauv(L, (size_t)count * sizeof *questions, 0);
  for (int i = 0; i < count; i++) {
    push_entry(L, i);
    Search search = {image_field(L, "fixed"), image_field(L, "moving")};
    search.x = integer_field(L, "x", -REACH, REACH);
    search.y = integer_field(L, "y", -REACH, REACH);
    search.window = integer_field(L, "window", 0, REACH);
    questions[i] = (Question){search, tolerance};
    lua_pop(L, 1);
  }
  Error error;
  if (!threads_run(count, answer, questions, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_createtable(L, 0, 3);
    set_integer(L, "x", questions[i].best.x);
    set_integer(L, "y", questions[i].best.y);
    set_integer(L, "score", questions[i].best.score);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int overlaps(lua_State *L) {
  return answer_all(L, answer_overlap, 0);
}

static int matches(lua_State *L) {
  return answer_all(L, answer_match, check_int(L, 2, 0, 255));
}

static int add_skins(lua_State *L) {
  int count = list_length(L);
  Image *picture = check_image(L, 2);
  Pixel ground = check_pixel(L, 3);
  Skin *skins = lua_newuserdatauv(L, (size_t)count * sizeof *skins, 0);
  for (int i = 0; i < count; i++) {
    push_entry(L, i);
    skins[i].image = image_field(L, "image");
    skins[i].x = integer_field(L, "x", -REACH, REACH);
    skins[i].y = integer_field(L, "y", -REACH, REACH);
    skins[i].tint = pixel_of(integer_field(L, "r", 0, 255), integer_field(L, "g", 0, 255),
                             integer_field(L, "b", 0, 255), 255);
    lua_pop(L, 1);
  }
  own_image(L, picture);
  Error error;
  return skins_add(picture, skins, count, ground, &error) ? 0 : raise_error(L, &error);
}

static int release_chart(lua_State *L) {
  chart_free(luaL_checkudata(L, 1, CHART_TYPE));
  return 0;
}

static void push_islands(lua_State *L, const Chart *chart) {
  lua_createtable(L, (int)chart->count, 0);
  for (size_t i = 0; i < chart->count; i++) {
    const Island *island = &chart->islands[i];
    lua_createtable(L, 0, 7);
    set_integer(L, "label", (lua_Integer)i + 1);
    set_integer(L, "x", island->box.x);
    set_integer(L, "y", island->box.y);
    set_integer(L, "width", island->box.width);
    set_integer(L, "height", island->box.height);
    set_integer(L, "ink", island->ink);
    set_boolean(L, "faint", island->faint);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_straits(lua_State *L, const Chart *chart) {
  lua_createtable(L, (int)chart->strait_count, 0);
  for (size_t i = 0; i < chart->strait_count; i++) {
    lua_createtable(L, 0, 3);
    set_integer(L, "first", chart->straits[i].first);
    set_integer(L, "second", chart->straits[i].second);
    set_integer(L, "squared", chart->straits[i].squared);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static Chart *push_chart(lua_State *L) {
  static const HandleType type = {CHART_TYPE, release_chart};
  Chart *chart = push_handle(L, &type, sizeof *chart);
  lua_toclose(L, -1);
  return chart;
}

static int find_islands(lua_State *L) {
  const Image *image = check_image(L, 1);
  int shore = check_int(L, 2, 0, 255), most = check_int(L, 3, 0, LIMIT_PIXELS);
  bool with_straits = !lua_toboolean(L, 4);
  Chart *chart = push_chart(L);
  Error error;
  if (!islands_find(image, shore, with_straits, push_image(L), chart, &error)) return raise_error(L, &error);
  if (chart->count > (size_t)most) return 0;
  push_islands(L, chart);
  push_straits(L, chart);
  return 3;
}

static int find_bodies(lua_State *L) {
  const Image *image = check_image(L, 1);
  BodyRule rule = {check_int(L, 2, 0, 255), check_int(L, 3, 1, LIMIT_PIXELS), check_int(L, 4, 0, 100),
                   lua_toboolean(L, 5)};
  Chart *chart = push_chart(L);
  Error error;
  if (!bodies_find(image, rule, push_image(L), chart, &error)) return raise_error(L, &error);
  push_islands(L, chart);
  return 2;
}

static int copy_island(lua_State *L) {
  Image *target = check_image(L, 1);
  int x = check_int(L, 2, -REACH, REACH), y = check_int(L, 3, -REACH, REACH);
  const Image *image = check_image(L, 4), *labels = check_image(L, 5);
  luaL_checktype(L, 6, LUA_TTABLE);
  lua_settop(L, 6);
  Rect box = {integer_field(L, "x", 0, LIMIT_SIDE), integer_field(L, "y", 0, LIMIT_SIDE),
              integer_field(L, "width", 0, LIMIT_SIDE), integer_field(L, "height", 0, LIMIT_SIDE)};
  Pixel label = (Pixel)integer_field(L, "label", 1, LIMIT_PIXELS);
  own_image(L, target);
  islands_copy(target, x, y, image, labels, label, box);
  return 0;
}

void bind_shape(lua_State *L) {
  static const luaL_Reg functions[] = {{"overlaps", overlaps},
                                       {"matches", matches},
                                       {"add_skins", add_skins},
                                       {"find_islands", find_islands},
                                       {"find_bodies", find_bodies},
                                       {"copy_island", copy_island},
                                       {0}};
  luaL_newlib(L, functions);
}
