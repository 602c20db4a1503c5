// A snapshot is a graph of Lua values as bytes: the root value, and then the content of each table and
// image in the order in which they were met. Keys are sorted, so equal graphs give equal bytes.
#ifndef RUNTIME_SNAPSHOT_H
#define RUNTIME_SNAPSHOT_H

#include "binding.h"

// A value is its tag and a number, which takes seven bits a byte, the lowest first.
typedef enum {
  TAG_NIL,
  TAG_FALSE,
  TAG_TRUE,
  TAG_INTEGER,   // its sign in the lowest bit
  TAG_FLOAT,     // its bits
  TAG_STRING,    // its length, and its bytes
  TAG_NAME,      // likewise: a value that both sides know by name
  TAG_OBJECT,    // its number. As content: then the metatable, the list up to a nil, and pairs up to a nil
  TAG_IMAGE,     // its number. As content: then its digest, and its origin
  TAG_DESCRIBED, // only as content: its number, and the value that stands for it
} Tag;

int snapshot_take(lua_State *L);
int snapshot_restore(lua_State *L);

#endif
