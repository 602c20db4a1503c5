// The kernel behind the stage `hold`.
#include "stages/hold/hold.h"

#include <stdlib.h>

#include "binding.h"
#include "core/limits.h"

#define FRAMES_TYPE "atlasrun.held"

typedef struct {
  HoldFrame *items;
  int count;
} Frames;

static int release_frames(lua_State *L) {
  Frames *frames = luaL_checkudata(L, 1, FRAMES_TYPE);
  for (int i = 0; i < frames->count; i++) {
    image_free(&frames->items[i].image);
    free(frames->items[i].cuts.items);
  }
  free(frames->items);
  *frames = (Frames){0};
  return 0;
}

static Frames *push_frames(lua_State *L, int images, int clips) {
  static const HandleType type = {FRAMES_TYPE, release_frames};
  luaL_checktype(L, images, LUA_TTABLE);
  luaL_checktype(L, clips, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, images) <= LIMIT_FRAMES, images, "the list is too long");
  int count = (int)lua_rawlen(L, images);
  Frames *frames = push_handle(L, &type, sizeof *frames);
  lua_toclose(L, -1);
  Error error;
  frames->items = memory_array((size_t)count, sizeof(HoldFrame), &error);
  if (!frames->items) raise_error(L, &error);
  for (; frames->items && frames->count < count; frames->count++) {
    HoldFrame *frame = &frames->items[frames->count];
    lua_rawgeti(L, clips, frames->count + 1);
    frame->clip = check_int(L, -1, 0, LIMIT_FRAMES);
    lua_rawgeti(L, images, frames->count + 1);
    frame->image = image_share(check_image(L, -1));
    lua_pop(L, 2);
  }
  return frames;
}

static void push_cuts(lua_State *L, const Rects *cuts) {
  lua_createtable(L, cuts->count, 0);
  for (int i = 0; i < cuts->count; i++) {
    lua_createtable(L, 0, 4);
    set_integer(L, "x", cuts->items[i].x);
    set_integer(L, "y", cuts->items[i].y);
    set_integer(L, "width", cuts->items[i].width);
    set_integer(L, "height", cuts->items[i].height);
    lua_rawseti(L, -2, i + 1);
  }
}

static int run(lua_State *L) {
  HoldSettings settings = {check_int(L, 3, 1, 255), luaL_checknumber(L, 4), check_int(L, 5, 0, LIMIT_BORDER),
                           check_int(L, 6, 1, LIMIT_SIDE)};
  luaL_argcheck(L, settings.draws >= 1 && settings.draws <= LIMIT_PIECES, 4, "the draws are out of range");
  collect_images(L);
  Frames *frames = push_frames(L, 1, 2);
  HoldResult result;
  Error error;
  if (!hold_frames(frames->items, frames->count, settings, &result, &error)) return raise_error(L, &error);
  lua_createtable(L, frames->count, 6);
  set_integer(L, "ink", result.ink);
  set_integer(L, "saving", result.saving);
  set_number(L, "error", result.error);
  set_number(L, "worst_error", result.worst_error);
  set_integer(L, "clean", result.clean);
  for (int i = 0; i < frames->count; i++) {
    lua_createtable(L, 0, 2);
    image_replace(push_image(L), &frames->items[i].image);
    lua_setfield(L, -2, "image");
    push_cuts(L, &frames->items[i].cuts);
    lua_setfield(L, -2, "cuts");
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_hold(lua_State *L) {
  static const luaL_Reg functions[] = {{"run", run}, {0}};
  luaL_newlib(L, functions);
}
