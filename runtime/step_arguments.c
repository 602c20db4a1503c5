// What a native step is told about each frame, beside the frame's own fields.
#include "job_tables.h"

// Pushes the entry for one frame in one of the table's lists, or nil.
static int push_argument(lua_State *L, int table, const char *list, int frame) {
  if (lua_getfield(L, table, list) != LUA_TTABLE) return LUA_TNIL;
  int type = lua_rawgeti(L, -1, frame + 1);
  lua_remove(L, -2);
  return type;
}

// From the table on top, which holds them by their offsets.
static void read_neighbours(lua_State *L, Frame *frame, Frame *middle, int window) {
  frame->near = middle;
  frame->window = window;
  for (int offset = -window; offset <= window; offset++) {
    if (lua_rawgeti(L, -1, offset) == LUA_TTABLE) read_lone_frame(L, &middle[offset]);
    middle[offset].clip = frame->clip;
    middle[offset].position = frame->position + offset;
    lua_pop(L, 1);
  }
}

void read_step_arguments(lua_State *L, int table, Job *job, int window) {
  Job *neighbours = push_job(L);
  if (!lua_istable(L, table)) return;
  int span = window ? 2 * window + 1 : 0;
  Error error;
  neighbours->frames = memory_array((size_t)job->frame_count * (size_t)span, sizeof(Frame), &error);
  if (!neighbours->frames) {
    raise_error(L, &error);
    return;
  }
  neighbours->frame_count = job->frame_count * span;
  for (int f = 0; f < job->frame_count; f++) {
    Frame *frame = &job->frames[f];
    push_argument(L, table, "clips", f);
    frame->clip = (int)lua_tointeger(L, -1);
    push_argument(L, table, "positions", f);
    frame->position = (int)(lua_tointeger(L, -1) & INT32_MAX >> 1); // with room for any window
    push_argument(L, table, "skipped", f);
    frame->whole |= lua_toboolean(L, -1);
    if (push_argument(L, table, "neighbours", f) == LUA_TTABLE && window)
      read_neighbours(L, frame, neighbours->frames + (size_t)f * (size_t)span + window, window);
    lua_pop(L, 4);
  }
}
