// What the bindings share. A binding is `void bind_NAME(lua_State *L)`, which pushes the table that Lua
// gets from `require "atlasrun.native.NAME"`; the Makefile lists them in contents.h.
//
// A Lua error unwinds past C, so whatever C holds lives in a userdata that is made before its resource.
#ifndef RUNTIME_BINDING_H
#define RUNTIME_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include "core/image.h"
#include "core/memory.h"

// Raises it through atlasrun.util.errors, so that it carries its status. Never returns.
int raise_error(lua_State *L, const Error *error);

// A userdata type whose `release` serves both __gc and __close. Scripts cannot reach its metatable.
typedef struct {
  const char *name;
  lua_CFunction release;
  const luaL_Reg *methods; // or NULL
} HandleType;

// Pushes a zeroed userdata of that type.
void *push_handle(lua_State *L, const HandleType *type, size_t size);

// Pushes an empty Bytes that the collector frees.
Bytes *push_bytes(lua_State *L);

// Pushes the bytes as a string, and frees them.
void push_string_from(lua_State *L, Bytes *bytes);

// A string argument with no NUL in it, as the system needs for a path.
const char *check_path(lua_State *L, int index);

// An integer argument within bounds.
int check_int(lua_State *L, int index, int low, int high);

// Set a field of the table on top.
void set_integer(lua_State *L, const char *name, lua_Integer value);
void set_number(lua_State *L, const char *name, lua_Number value);
void set_boolean(lua_State *L, const char *name, bool value);
void set_string(lua_State *L, const char *name, const char *value); // NULL clears the field

// An image handle keeps its size for life; its `pixels` may change whenever Lua code runs.
Image *check_image(lua_State *L, int index);
Image *test_image(lua_State *L, int index); // NULL if the value is not an image

// Pushes an empty handle, to be filled before Lua sees it.
Image *push_image(lua_State *L);

void add_image_methods(lua_State *L, const luaL_Reg *methods);

// image_own, raising its error.
void own_image(lua_State *L, Image *image);

// Four arguments: red, green, blue and alpha.
Pixel check_pixel(lua_State *L, int first);

// Pushes a list of images with their files, for work on all cores. The collector frees what they hold.
typedef struct {
  Image image;
  Bytes bytes;
  int64_t numbers[3];
} Item;

Item *push_items(lua_State *L, int count);

// The same, each item sharing an image of the list argument.
Item *push_image_items(lua_State *L, int list, int *count);

// The collector cannot see pixel buffers; this runs it when enough of them may have become garbage.
void collect_images(lua_State *L);

#endif
