// Image files in and out, many at a time on all cores.
#include "codec/codec.h"

#include <string.h>

#include "binding.h"
#include "core/limits.h"
#include "core/threads.h"
#include "os/files.h"

// Holds nearly every header; a file whose header is longer is read whole.
enum { HEAD_BYTES = 4096 };

// Each item's bytes start as its path.
static Item *push_path_items(lua_State *L, int *count) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 1) <= LIMIT_PIECES, 1, "the list is too long");
  *count = (int)lua_rawlen(L, 1);
  Item *items = push_items(L, *count);
  for (int i = 0; i < *count; i++) {
    lua_rawgeti(L, 1, i + 1);
    const char *path = check_path(L, -1);
    Error error;
    if (!bytes_append(&items[i].bytes, path, lua_rawlen(L, -1) + 1, &error)) raise_error(L, &error);
    lua_pop(L, 1);
  }
  return items;
}

static bool measure_file(Item *item, size_t most, Error *error) {
  Bytes file = {0};
  bool done = file_read((const char *)item->bytes.data, most, &file, error);
  const Format *format = format_sniff(file.data, file.size);
  if (format) item->label = format->name;
  done = done && codec_measure(file.data, file.size, &item->numbers[1], &item->numbers[2], error);
  bytes_free(&file);
  return done;
}

// A failure is kept in the item's bytes, for Lua to judge: the file may be mere clutter.
static bool probe_one(void *context, int index, Error *error) {
  Item *item = (Item *)context + index;
  Error cause;
  bool measured =
      measure_file(item, HEAD_BYTES, &cause) || (item->label && measure_file(item, SIZE_MAX, &cause));
  item->bytes.size = 0;
  return measured || bytes_append(&item->bytes, cause.message, strlen(cause.message), error);
}

static int probe(lua_State *L) {
  int count = 0;
  Item *items = push_path_items(L, &count);
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, probe_one, items, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_createtable(L, 0, 3);
    set_string(L, "format", items[i].label);
    if (items[i].bytes.size) {
      push_string_from(L, &items[i].bytes);
      lua_setfield(L, -2, "problem");
    } else {
      set_integer(L, "width", items[i].numbers[1]);
      set_integer(L, "height", items[i].numbers[2]);
    }
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static bool load_one(void *context, int index, Error *error) {
  Item *item = (Item *)context + index;
  Bytes file = {0};
  bool done = file_read((const char *)item->bytes.data, SIZE_MAX, &file, error) &&
              codec_decode(file.data, file.size, &item->image, error);
  bytes_free(&file);
  return done;
}

static int load(lua_State *L) {
  collect_images(L);
  int count = 0;
  Item *items = push_path_items(L, &count);
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, load_one, items, &error)) {
    int failed = 0; // the lowest index is the one reported, and all below it have run
    while (failed < count - 1 && items[failed].image.pixels) failed++;
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushinteger(L, failed + 1);
    return 3;
  }
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    image_replace(push_image(L), &items[i].image);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int decode(lua_State *L) {
  size_t size = 0;
  const uint8_t *data = (const uint8_t *)luaL_checklstring(L, 1, &size);
  Error error;
  return codec_decode(data, size, push_image(L), &error) ? 1 : raise_error(L, &error);
}

static int sniff(lua_State *L) {
  size_t size = 0;
  const uint8_t *data = (const uint8_t *)luaL_checklstring(L, 1, &size);
  const Format *format = format_sniff(data, size);
  lua_pushstring(L, format ? format->name : NULL);
  return 1;
}

static Encoding check_encoding(lua_State *L) {
  Encoding encoding = {formats[luaL_checkoption(L, 2, "png", format_names)], -1, EFFORT_DEFAULT};
  if (!lua_isnoneornil(L, 3)) encoding.quality = check_int(L, 3, 0, 100);
  if (!lua_isnoneornil(L, 4)) encoding.effort = check_int(L, 4, 0, EFFORT_MOST);
  return encoding;
}

static int image_encode(lua_State *L) {
  const Image *image = check_image(L, 1);
  Encoding encoding = check_encoding(L);
  Bytes *bytes = push_bytes(L);
  Error error;
  if (!codec_encode(image, encoding, bytes, &error)) return raise_error(L, &error);
  push_string_from(L, bytes);
  return 1;
}

typedef struct {
  Item *items;
  Encoding encoding;
} Encodings;

static bool encode_one(void *context, int index, Error *error) {
  const Encodings *all = context;
  return codec_encode(&all->items[index].image, all->encoding, &all->items[index].bytes, error);
}

static int encode(lua_State *L) {
  Encodings all = {.encoding = check_encoding(L)};
  int count = 0;
  all.items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  Error error;
  if (!threads_run(count, encode_one, &all, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    push_string_from(L, &all.items[i].bytes);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static void push_format(lua_State *L, const Format *format) {
  lua_newtable(L);
  set_string(L, "name", format->name);
  set_string(L, "title", format->title);
  set_string(L, "ending", format->endings[0]);
  set_string(L, "mime", format->mime);
  set_integer(L, "block", format->block);
  set_boolean(L, "opaque", format->opaque);
  set_boolean(L, "exact_alpha", format->exact_alpha);
  set_boolean(L, "lossless", format->lossless);
  set_boolean(L, "lossy", format->lossy);
  set_boolean(L, "palette", format->palette);
  set_boolean(L, "heavy_sheets", format->heavy_sheets);
}

// Into the table on top.
static void set_formats(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  for (int i = 0; formats[i]; i++) {
    lua_pushstring(L, formats[i]->name);
    lua_rawseti(L, -3, i + 1);
    push_format(L, formats[i]);
    lua_setfield(L, -2, formats[i]->name);
  }
  lua_setfield(L, -3, "formats");
  lua_setfield(L, -2, "format_names");
}

void bind_codec(lua_State *L) {
  static const luaL_Reg methods[] = {{"encode", image_encode}, {0}};
  static const luaL_Reg functions[] = {{"probe", probe}, {"load", load},     {"decode", decode},
                                       {"sniff", sniff}, {"encode", encode}, {0}};
  add_image_methods(L, methods);
  luaL_newlib(L, functions);
  set_formats(L);
}
