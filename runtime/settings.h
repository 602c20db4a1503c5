// A native stage's options, between their declaration in C and their values in Lua.
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include "binding.h"
#include "core/stage.h"

// Pushes the list of declarations, in the form that Lua stages use.
void push_options(lua_State *L, const Option *options);

// Fills the settings from a table that atlasrun.options has checked. That table may have been changed
// since, so whatever would be unsafe is refused again.
void read_settings(lua_State *L, int table, const Option *options, void *settings);

// Frees what the settings point to.
void free_settings(const Option *options, void *settings);

#endif
