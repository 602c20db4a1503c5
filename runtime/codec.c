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

// Each item's file, and what was found in it.
typedef struct {
  Item *items;
  Reading *readings;
  int count;
} Files;

static Files push_files(lua_State *L) {
  Files files = {0};
  files.items = push_path_items(L, &files.count);
  lua_toclose(L, -1);
  files.readings = lua_newuserdatauv(L, (size_t)files.count * sizeof(Reading), 0);
  for (int i = 0; i < files.count; i++)
    files.readings[i] = (Reading){.name = (const char *)files.items[i].bytes.data};
  return files;
}

static bool read_file(Reading *reading, size_t most, Error *error) {
  Bytes file = {0};
  bool done = file_read(reading->name, most, &file, error);
  if (!done) reading->foreign = foreign_find(NULL, 0, reading->name);
  done = done && codec_read(file.data, file.size, reading, error);
  bytes_free(&file);
  return done;
}

// A failure is kept in the item's bytes, for Lua to judge: the file may be mere clutter.
static bool probe_one(void *context, int index, Error *error) {
  const Files *files = context;
  Reading *reading = &files->readings[index];
  Bytes *problem = &files->items[index].bytes;
  Error cause;
  bool measured =
      read_file(reading, HEAD_BYTES, &cause) || (reading->format && read_file(reading, SIZE_MAX, &cause));
  problem->size = 0;
  return measured || bytes_append(problem, cause.message, strlen(cause.message), error);
}

static int probe(lua_State *L) {
  Files files = push_files(L);
  Error error;
  if (!threads_run(files.count, probe_one, &files, &error)) return raise_error(L, &error);
  lua_createtable(L, files.count, 0);
  for (int i = 0; i < files.count; i++) {
    const Reading *reading = &files.readings[i];
    lua_createtable(L, 0, 4);
    set_string(L, "format", reading->format ? reading->format->name : NULL);
    set_string(L, "foreign", reading->foreign ? reading->foreign->title : NULL);
    set_boolean(L, "is_video", reading->animated || (reading->foreign && reading->foreign->is_video));
    if (files.items[i].bytes.size) {
      push_string_from(L, &files.items[i].bytes);
      lua_setfield(L, -2, "problem");
    } else {
      set_integer(L, "width", reading->width);
      set_integer(L, "height", reading->height);
    }
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static bool wants_srgb(lua_State *L, int index, const char *fallback) {
  static const char *const choices[] = {"stored", "srgb", NULL};
  return luaL_checkoption(L, index, fallback, choices) != 0;
}

// Pushes the weak table that gives the path of each image whose file has a profile.
static void push_origins(lua_State *L) {
  if (luaL_getsubtable(L, LUA_REGISTRYINDEX, "atlasrun.origins")) return;
  lua_createtable(L, 0, 1);
  set_string(L, "__mode", "k");
  lua_setmetatable(L, -2);
}

static bool load_one(void *context, int index, Error *error) {
  return read_file(&((const Files *)context)->readings[index], SIZE_MAX, error);
}

static int load(lua_State *L) {
  collect_images(L);
  bool to_srgb = wants_srgb(L, 2, "srgb");
  Files files = push_files(L);
  for (int i = 0; i < files.count; i++) {
    files.readings[i].image = &files.items[i].image;
    files.readings[i].to_srgb = to_srgb;
  }
  Error error;
  if (!threads_run(files.count, load_one, &files, &error)) {
    int failed = 0; // the lowest index is the one reported, and all below it have run
    while (failed < files.count - 1 && files.items[failed].image.pixels) failed++;
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushinteger(L, failed + 1);
    return 3;
  }
  push_origins(L);
  lua_createtable(L, files.count, 0);
  for (int i = 0; i < files.count; i++) {
    image_replace(push_image(L), &files.items[i].image);
    if (files.readings[i].has_profile) {
      lua_pushvalue(L, -1);
      lua_pushstring(L, files.readings[i].name);
      lua_rawset(L, -5);
    }
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static Image *push_again(lua_State *L, const char *path, bool to_srgb) {
  Reading reading = {.name = path, .image = push_image(L), .to_srgb = to_srgb};
  Error error;
  if (read_file(&reading, SIZE_MAX, &error)) return reading.image;
  error_prefix(&error, path);
  raise_error(L, &error);
  return reading.image;
}

// That a frame is data is said only after its file was read. The file is read again for such a frame, which
// costs the others nothing.
static int stored(lua_State *L) {
  const Image *image = check_image(L, 1);
  push_origins(L);
  lua_pushvalue(L, 1);
  const char *path = lua_rawget(L, -2) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  const Image *read = path ? push_again(L, path, true) : NULL;
  if (read && read->width == image->width && read->height == image->height &&
      memcmp(read->pixels, image->pixels, image_area(image) * sizeof(Pixel)) == 0)
    push_again(L, path, false);
  else
    lua_pushvalue(L, 1);
  return 1;
}

static int decode(lua_State *L) {
  size_t size = 0;
  const uint8_t *data = (const uint8_t *)luaL_checklstring(L, 1, &size);
  Reading reading = {.to_srgb = wants_srgb(L, 2, "stored")};
  reading.image = push_image(L);
  Error error;
  return codec_read(data, size, &reading, &error) ? 1 : raise_error(L, &error);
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
  lua_newtable(L);
  for (int i = 0; format->endings[i]; i++) {
    lua_pushstring(L, format->endings[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "endings");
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
  static const luaL_Reg functions[] = {{"probe", probe},
                                       {"load", load},
                                       {"decode", decode},
                                       {"stored", stored},
                                       {"sniff", sniff},
                                       {"encode", encode},
                                       {0}};
  add_image_methods(L, methods);
  luaL_newlib(L, functions);
  push_origins(L);
  lua_setfield(L, -2, "origins");
  set_formats(L);
}
