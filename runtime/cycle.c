// atlasrun.native.cycle: compares the frames of clips that it is shown a batch at a time.
#include "video/cycle.h"

#include <math.h>

#include "binding.h"
#include "video/pose.h"

#define THUMBNAILS_TYPE "atlasrun.thumbnails"

static int release(lua_State *L) {
  likeness_free(luaL_checkudata(L, 1, THUMBNAILS_TYPE));
  return 0;
}

static int add(lua_State *L) {
  Likeness *likeness = luaL_checkudata(L, 1, THUMBNAILS_TYPE);
  int count = 0;
  const Item *items = push_image_items(L, 2, &count);
  lua_toclose(L, -1);
  const Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(void *), 0);
  for (int i = 0; i < count; i++) images[i] = &items[i].image;
  Error error;
  return likeness_add(likeness, images, count, &error) ? 0 : raise_error(L, &error);
}

static const Likeness *check_measured(lua_State *L, int index) {
  Likeness *likeness = luaL_checkudata(L, index, THUMBNAILS_TYPE);
  Error error;
  if (!likeness_measure(likeness, &error)) raise_error(L, &error);
  return likeness;
}

static double number_in(lua_State *L, int list, int index) {
  luaL_checktype(L, list, LUA_TTABLE);
  luaL_argcheck(L, lua_rawgeti(L, list, index) == LUA_TNUMBER, list, "the list needs more numbers");
  double number = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static void set_joint(lua_State *L, const char *name, const Joint *joint) {
  lua_createtable(L, 0, 5);
  set_integer(L, "first", joint->first + 1);
  set_integer(L, "overlap", joint->overlap);
  set_number(L, "jump", joint->seam.jump);
  set_number(L, "unseen", joint->seam.step);
  set_number(L, "gap", joint->gap);
  lua_setfield(L, -2, name);
}

static void push_cycle(lua_State *L, const Cycle *cycle) {
  lua_createtable(L, 0, 8);
  set_integer(L, "length", cycle->length);
  set_joint(L, "cut", &cycle->cut);
  if (cycle->morph.overlap) set_joint(L, "morph", &cycle->morph);
  set_number(L, "reach", cycle->reach);
  set_number(L, "step", cycle->step);
  set_number(L, "echo", cycle->echo);
  set_boolean(L, "echoes", cycle->echoes);
  set_boolean(L, "returns", cycle->returns);
}

static int check_count(lua_State *L, int index, int least, int most) {
  lua_Integer count = luaL_checkinteger(L, index);
  luaL_argcheck(L, count >= least && count <= most, index, "the clip has no such frame");
  return (int)count;
}

static int forget(lua_State *L) {
  Likeness *likeness = luaL_checkudata(L, 1, THUMBNAILS_TYPE);
  likeness_forget(likeness, check_count(L, 2, 0, likeness->count));
  return 0;
}

static int lag_distance(lua_State *L) {
  const Likeness *clip = check_measured(L, 1);
  int first = check_count(L, 2, 1, clip->count), last = check_count(L, 3, 1, clip->count);
  lua_pushnumber(L, cycle_lag_distance(clip, first - 1, last, check_count(L, 4, 0, clip->count)));
  return 1;
}

static int spans(lua_State *L) {
  const Likeness *clip = check_measured(L, 1);
  CycleWish wish = {.shortest = luaL_checknumber(L, 4), .longest = luaL_checknumber(L, 5)};
  size_t lengths = (size_t)clip->count + 1, places = lengths * CYCLE_STRETCHES;
  double *times = lua_newuserdatauv(L, lengths * sizeof *times, 0);
  int *overlaps = lua_newuserdatauv(L, lengths * sizeof *overlaps, 0);
  for (int i = 0; i <= clip->count; i++) {
    times[i] = number_in(L, 2, i + 1);
    overlaps[i] = i ? (int)fmin(fmax(number_in(L, 3, i), 0), LIKENESS_MOST_FRAMES + 1) : 0;
  }
  wish.times = times;
  wish.overlaps = overlaps;
  Cycle *cycles = lua_newuserdatauv(L, places * sizeof *cycles, 0);
  for (size_t i = 0; i < places; i++) cycles[i] = (Cycle){0};
  Error error;
  if (!cycle_find(clip, &wish, cycles, &error)) return raise_error(L, &error);
  lua_newtable(L);
  lua_Integer count = 0;
  for (size_t i = 0; i < places; i++) {
    if (!cycles[i].length) continue;
    push_cycle(L, &cycles[i]);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int nearest(lua_State *L) {
  const Likeness *clip = check_measured(L, 1), *other = check_measured(L, 2);
  if (clip->columns != other->columns || clip->rows != other->rows || !clip->count || !other->count) return 0;
  Match *matches = lua_newuserdatauv(L, (size_t)clip->count * sizeof *matches, 0);
  Error error;
  if (!pose_matches(clip, other, matches, &error)) return raise_error(L, &error);
  lua_newtable(L);
  for (int i = 0; i < clip->count; i++) {
    lua_createtable(L, 0, 3);
    set_integer(L, "frame", matches[i].frame + 1);
    set_number(L, "apart", matches[i].apart);
    set_number(L, "ratio", seam_ratio(matches[i].seam));
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int moving_part(lua_State *L) {
  Rect part = likeness_moving_part(check_measured(L, 1));
  lua_createtable(L, 0, 4);
  set_integer(L, "x", part.x);
  set_integer(L, "y", part.y);
  set_integer(L, "width", part.width);
  set_integer(L, "height", part.height);
  return 1;
}

static int new_thumbnails(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add},
                                     {"forget", forget},
                                     {"lag_distance", lag_distance},
                                     {"spans", spans},
                                     {"nearest", nearest},
                                     {"moving_part", moving_part},
                                     {0}};
  static const HandleType type = {THUMBNAILS_TYPE, release, methods};
  push_handle(L, &type, sizeof(Likeness));
  return 1;
}

void bind_cycle(lua_State *L) {
  static const luaL_Reg functions[] = {{"thumbnails", new_thumbnails}, {0}};
  luaL_newlib(L, functions);
  set_integer(L, "most_frames", LIKENESS_MOST_FRAMES);
}
