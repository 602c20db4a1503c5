// For the bindings that start programs.
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "binding.h"

// Pushes an argument vector, ended by NULL, from the list of strings at the absolute index `list`.
const char *const *push_arguments(lua_State *L, int list);

#endif
