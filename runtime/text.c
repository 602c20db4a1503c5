// Unicode text.
#include <utf8proc.h>

#include "binding.h"

// Text that is not UTF-8 comes back as it is: whoever needs it valid says so, with its name.
static int composed(lua_State *L) {
  size_t size = 0, ascii = 0;
  const utf8proc_uint8_t *text = (const utf8proc_uint8_t *)luaL_checklstring(L, 1, &size);
  lua_settop(L, 1);
  while (ascii < size && text[ascii] < 0x80) ascii++;
  if (ascii == size) return 1;
  const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
  utf8proc_ssize_t count = utf8proc_decompose(text, (utf8proc_ssize_t)size, NULL, 0, nfc);
  if (count < 0) return 1;
  // Encoded in place, with a NUL after it.
  utf8proc_int32_t *points = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof *points, 0);
  utf8proc_decompose(text, (utf8proc_ssize_t)size, points, count, nfc);
  utf8proc_ssize_t length = utf8proc_reencode(points, count, nfc);
  lua_pushlstring(L, (const char *)points, (size_t)length);
  return 1;
}

void bind_text(lua_State *L) {
  static const luaL_Reg functions[] = {{"composed", composed}, {0}};
  luaL_newlib(L, functions);
}
