// The kernel behind the stage `pixel_grid`.
#include "binding.h"
#include "cells/recover.h"

#define FRAMES_TYPE "atlasrun.cells"

static int release_frames(lua_State *L) {
  CellFrame *frames = luaL_checkudata(L, 1, FRAMES_TYPE);
  for (size_t i = 0; i < lua_rawlen(L, 1) / sizeof *frames; i++) cell_frame_free(&frames[i]);
  return 0;
}

static void push_frame(lua_State *L, CellFrame *frame) {
  lua_createtable(L, 0, 5);
  image_replace(push_image(L), &frame->cells);
  lua_setfield(L, -2, "image");
  set_number(L, "x", frame->corner[0]);
  set_number(L, "y", frame->corner[1]);
  set_number(L, "scale_x", frame->scale[0]);
  set_number(L, "scale_y", frame->scale[1]);
}

static int recover(lua_State *L) {
  static const HandleType type = {FRAMES_TYPE, release_frames};
  CellSettings settings = {luaL_optnumber(L, 2, 0), lua_isnoneornil(L, 3) ? 0 : check_int(L, 3, 1, 256)};
  luaL_argcheck(L, lua_isnoneornil(L, 2) || (settings.pitch >= PITCH_LEAST && settings.pitch <= PITCH_MOST),
                2, "the pitch is out of range");
  collect_images(L);
  int count = 0;
  const Item *items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  CellFrame *frames = push_handle(L, &type, (size_t)count * sizeof *frames);
  lua_toclose(L, -1);
  for (int i = 0; i < count; i++) frames[i].source = image_share(&items[i].image);
  CellResult result;
  Error error;
  if (!cells_recover(frames, count, settings, &result, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 5);
  set_boolean(L, "found", result.found);
  set_boolean(L, "exact", result.exact);
  set_number(L, "pitch", (result.pitch.along[0] + result.pitch.along[1]) / 2);
  set_number(L, "misfit", result.misfit);

  set_integer(L, "colors", result.colors);
  for (int i = 0; result.found && i < count; i++) {
    push_frame(L, &frames[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_cells(lua_State *L) {
  static const luaL_Reg functions[] = {{"recover", recover}, {0}};
  luaL_newlib(L, functions);
}
