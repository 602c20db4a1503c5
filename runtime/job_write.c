// From a Job back to its tables. Lists that a script may hold on to are changed in place.
#include "codec/format.h"
#include "job_tables.h"

// Into the table on top. An image of the same size stays the same handle, as scripts may hold it.
static void write_image(lua_State *L, Image *image) {
  lua_getfield(L, -1, "image");
  Image *handle = test_image(L, -1);
  if (handle && handle->width == image->width && handle->height == image->height) {
    image_replace(handle, image);
  } else {
    image_replace(push_image(L), image);
    lua_setfield(L, -3, "image");
  }
  lua_pop(L, 1);
}

void write_frame(lua_State *L, Frame *frame) {
  Pixel shade = frame->backdrop;
  if (shade)
    set_integer(L, "backdrop",
                pixel_channel(shade, 0) << 16 | pixel_channel(shade, 1) << 8 | pixel_channel(shade, 2));
  write_image(L, &frame->image);
}

// Pushes the job's list of that name, cut to at most `count` entries.
static void push_list(lua_State *L, int table, const char *name, int count) {
  luaL_getsubtable(L, table, name);
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > count; i--) {
    lua_pushnil(L);
    lua_rawseti(L, -2, i);
  }
}

// Pushes an entry of the list on top, which is made if there is none.
static void push_entry(lua_State *L, int index) {
  if (lua_rawgeti(L, -1, index + 1) == LUA_TTABLE) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawseti(L, -3, index + 1);
}

static void set_rect(lua_State *L, Rect rect) {
  set_integer(L, "x", rect.x);
  set_integer(L, "y", rect.y);
  set_integer(L, "width", rect.width);
  set_integer(L, "height", rect.height);
}

static void write_layout(lua_State *L, const Frame *frame) {
  lua_createtable(L, 0, 4);
  set_rect(L, frame->box);
  lua_setfield(L, -2, "box");
  lua_createtable(L, frame->draw_count, 0);
  for (int d = 0; d < frame->draw_count; d++) {
    lua_createtable(L, 0, 4);
    set_integer(L, "piece", frame->draws[d].piece + 1);
    set_integer(L, "x", frame->draws[d].x);
    set_integer(L, "y", frame->draws[d].y);
    set_integer(L, "turn", frame->draws[d].turn);
    lua_rawseti(L, -2, d + 1);
  }
  lua_setfield(L, -2, "draws");
}

void write_pieces(lua_State *L, int table, const Job *job) {
  push_list(L, table, "pieces", job->piece_count);
  for (int p = 0; p < job->piece_count; p++) {
    const Piece *piece = &job->pieces[p];
    lua_createtable(L, 0, piece->page < 0 ? 5 : 9);
    set_integer(L, "frame", piece->frame + 1);
    set_rect(L, piece->rect);
    if (piece->page >= 0) {
      set_integer(L, "page", piece->page + 1);
      set_integer(L, "page_x", piece->x);
      set_integer(L, "page_y", piece->y);
      set_integer(L, "turn", piece->turn);
    }
    lua_rawseti(L, -2, p + 1);
  }
  push_list(L, table, "frames", job->frame_count);
  for (int f = 0; f < job->frame_count; f++) {
    push_entry(L, f);
    write_layout(L, &job->frames[f]);
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
}

// A value below `least` clears the field.
static void set_from(lua_State *L, const char *name, int value, int least) {
  if (value >= least)
    set_integer(L, name, value);
  else
    set_string(L, name, NULL);
}

void write_pages(lua_State *L, int table, Job *job) {
  push_list(L, table, "pages", job->page_count);
  for (int p = 0; p < job->page_count; p++) {
    Page *page = &job->pages[p];
    push_entry(L, p);
    write_image(L, &page->image);
    set_integer(L, "border", page->border);
    set_boolean(L, "bled", page->bled);
    set_boolean(L, "data", page->data);
    set_string(L, "format", page->format ? page->format->name : NULL);
    set_from(L, "quality", page->quality, 0);
    set_from(L, "block", page->block, 2);
    set_from(L, "mipmaps", page->mipmaps, 1);
    if (page->bytes.size)
      push_string_from(L, &page->bytes);
    else
      lua_pushnil(L);
    lua_setfield(L, -2, "bytes");
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}
