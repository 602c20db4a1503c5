// Bulk operations on images: methods for one image, and functions that take a list to all cores.
#include "core/pixels.h"

#include <string.h>

#include "binding.h"
#include "core/limits.h"
#include "core/resample.h"
#include "core/threads.h"

// Far enough to lie wholly beyond any image, near enough that sums do not overflow.
enum { REACH = 4 * LIMIT_SIDE };

static Rect check_rect(lua_State *L, int first) {
  int x = check_int(L, first, -REACH, REACH), y = check_int(L, first + 1, -REACH, REACH);
  int width = check_int(L, first + 2, 0, REACH), height = check_int(L, first + 3, 0, REACH);
  return (Rect){x, y, width, height};
}

static Rect optional_rect(lua_State *L, int first, const Image *image) {
  return lua_isnoneornil(L, first) ? image_rect(image) : check_rect(L, first);
}

static int push_part(lua_State *L, const Image *source, Rect part, int turn) {
  bool transposed = turn & TURN_TRANSPOSE;
  Image *image = push_image(L);
  Error error;
  if (!image_new_raw(image, transposed ? part.height : part.width, transposed ? part.width : part.height,
                     &error))
    return raise_error(L, &error);
  pixels_copy(image, 0, 0, source, part, turn, EDGE_CLEAR);
  return 1;
}

static int image_copy(lua_State *L) {
  const Image *source = check_image(L, 1);
  Image *copy = push_image(L);
  *copy = image_share(source);
  return 1;
}

static int image_crop(lua_State *L) {
  const Image *source = check_image(L, 1);
  return push_part(L, source, check_rect(L, 2), 0);
}

static int image_turned(lua_State *L) {
  const Image *source = check_image(L, 1);
  return push_part(L, source, image_rect(source), check_int(L, 2, 0, 7));
}

static int image_padded(lua_State *L) {
  const Image *source = check_image(L, 1);
  int left = check_int(L, 2, -REACH, REACH), top = check_int(L, 3, -REACH, REACH);
  int right = check_int(L, 4, -REACH, REACH), bottom = check_int(L, 5, -REACH, REACH);
  return push_part(L, source,
                   (Rect){-left, -top, source->width + left + right, source->height + top + bottom}, 0);
}

static int image_resized(lua_State *L) {
  const Image *source = check_image(L, 1);
  lua_Integer width = luaL_checkinteger(L, 2), height = luaL_checkinteger(L, 3);
  Filter filter = (Filter)luaL_checkoption(L, 4, filter_names[FILTER_CUBIC], filter_names);
  Image *image = push_image(L);
  Error error;
  return image_new(image, width, height, &error) && resample(image, source, filter, &error)
             ? 1
             : raise_error(L, &error);
}

static int image_fill(lua_State *L) {
  Image *image = check_image(L, 1);
  Pixel pixel = check_pixel(L, 2);
  Rect part = rect_intersection(optional_rect(L, 6, image), image_rect(image));
  own_image(L, image);
  for (int y = part.y; y < part.y + part.height; y++)
    for (int x = part.x; x < part.x + part.width; x++) image_row(image, y)[x] = pixel;
  lua_settop(L, 1);
  return 1;
}

static int image_paste(lua_State *L) {
  Image *target = check_image(L, 1);
  int x = check_int(L, 3, -REACH, REACH), y = check_int(L, 4, -REACH, REACH);
  Rect from = optional_rect(L, 5, check_image(L, 2));
  int turn = lua_isnoneornil(L, 9) ? 0 : check_int(L, 9, 0, 7);
  // With a share of the source held, an image that is pasted on itself gets a buffer of its own.
  Image source = image_share(check_image(L, 2));
  Error error;
  bool owned = image_own(target, &error);
  if (owned) pixels_copy(target, x, y, &source, from, turn, EDGE_CLEAR);
  image_free(&source);
  lua_settop(L, 1);
  return owned ? 1 : raise_error(L, &error);
}

static int image_ink_box(lua_State *L) {
  const Image *image = check_image(L, 1);
  Rect box = pixels_ink_box(image, rect_intersection(optional_rect(L, 2, image), image_rect(image)));
  if (rect_empty(box)) return 0;
  lua_pushinteger(L, box.x);
  lua_pushinteger(L, box.y);
  lua_pushinteger(L, box.width);
  lua_pushinteger(L, box.height);
  return 4;
}

static int image_ink(lua_State *L) {
  lua_pushinteger(L, pixels_ink(check_image(L, 1)));
  return 1;
}

static bool same_size(const Image *a, const Image *b) {
  return a->width == b->width && a->height == b->height;
}

static int image_equals(lua_State *L) {
  const Image *a = check_image(L, 1), *b = check_image(L, 2);
  lua_pushboolean(L, same_size(a, b) && (a->pixels == b->pixels ||
                                         memcmp(a->pixels, b->pixels, image_area(a) * sizeof(Pixel)) == 0));
  return 1;
}

static int image_bytes(lua_State *L) {
  const Image *image = check_image(L, 1);
  lua_pushlstring(L, (const char *)image->pixels, image_area(image) * sizeof(Pixel));
  return 1;
}

static int solid_error(lua_State *L) {
  const Image *before = check_image(L, 1), *after = check_image(L, 2);
  ColorError added = same_size(before, after) ? pixels_solid_error(before, after) : (ColorError){0};
  lua_pushinteger(L, added.sum);
  lua_pushinteger(L, added.pixels);
  return 2;
}

static int shared(lua_State *L) {
  lua_pushboolean(L, check_image(L, 1)->pixels == check_image(L, 2)->pixels);
  return 1;
}

static int release_clear(lua_State *L) {
  pixels_release_clear(check_image(L, 1));
  return 0;
}

static bool settle_one(void *context, int index, Error *error) {
  Image *image = ((Image **)context)[index];
  int64_t cleared = 0;
  return pixels_floor(image, 0, &cleared, error);
}

// Works on the handles themselves, as a share of each would force a copy of each.
static int settle(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 1) <= LIMIT_FRAMES, 1, "the list is too long");
  int count = (int)lua_rawlen(L, 1);
  Image **images = lua_newuserdatauv(L, (size_t)count * sizeof(Image *), 0);
  lua_createtable(L, 0, count);
  int distinct = 0;
  for (int i = 1; i <= count; i++) {
    lua_rawgeti(L, 1, i);
    Image *image = check_image(L, -1);
    if (lua_rawgetp(L, -2, image) == LUA_TNIL) images[distinct++] = image;
    lua_pop(L, 1);
    lua_rawsetp(L, -2, image);
  }
  Error error;
  return threads_run(distinct, settle_one, images, &error) ? 0 : raise_error(L, &error);
}

static bool count_ink(void *context, int index, Error *error) {
  (void)error;
  Item *item = (Item *)context + index;
  item->numbers[0] = pixels_ink(&item->image);
  image_free(&item->image);
  return true;
}

static bool resize_one(void *context, int index, Error *error) {
  Item *item = (Item *)context + index;
  Image resized;
  bool done = image_new(&resized, item->numbers[0], item->numbers[1], error) &&
              resample(&resized, &item->image, (Filter)item->numbers[2], error);
  image_replace(&item->image, &resized);
  return done;
}

static int resize_all(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  Filter filter = (Filter)luaL_checkoption(L, 3, filter_names[FILTER_CUBIC], filter_names);
  collect_images(L);
  int count = 0;
  Item *items = push_image_items(L, 1, &count);
  lua_toclose(L, -1);
  for (int i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, 2, i + 1) == LUA_TTABLE, 2, "each image needs a size, {width, height}");
    for (int side = 0; side < 2; side++) {
      lua_rawgeti(L, -1, side + 1);
      items[i].numbers[side] = lua_tointeger(L, -1);
      lua_pop(L, 1);
    }
    items[i].numbers[2] = filter;
    lua_pop(L, 1);
  }
  Error error;
  if (!threads_run(count, resize_one, items, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    image_replace(push_image(L), &items[i].image);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int inks(lua_State *L) {
  int count = 0;
  Item *items = push_image_items(L, 1, &count);
  Error error;
  if (!threads_run(count, count_ink, items, &error)) return raise_error(L, &error);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushinteger(L, items[i].numbers[0]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void bind_pixels(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"copy", image_copy},     {"crop", image_crop},       {"turned", image_turned},
      {"padded", image_padded}, {"resized", image_resized}, {"fill", image_fill},
      {"paste", image_paste},   {"ink_box", image_ink_box}, {"ink", image_ink},
      {"equals", image_equals}, {"bytes", image_bytes},     {0}};
  static const luaL_Reg functions[] = {{"solid_error", solid_error},
                                       {"release_clear", release_clear},
                                       {"settle", settle},
                                       {"inks", inks},
                                       {"shared", shared},
                                       {"resized", resize_all},
                                       {0}};
  add_image_methods(L, methods);
  luaL_newlib(L, functions);
}
