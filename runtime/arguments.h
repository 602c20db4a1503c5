// Lists of strings as the system takes them.
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "binding.h"

// Pushes a vector, ended by NULL, from the list of strings at the absolute index `list`.
const char *const *push_strings(lua_State *L, int list);

// The same for a program and its arguments, so never an empty one.
const char *const *push_arguments(lua_State *L, int list);

#endif
