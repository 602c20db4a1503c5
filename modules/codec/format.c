#include "codec/format.h"

#include <string.h>

#include "contents.h"

#define DECLARE(name) extern const Format format_##name;
#define ADDRESS(name) &format_##name,
#define NAME(name) #name,

FORMATS(DECLARE)
const Format *const formats[] = {FORMATS(ADDRESS) NULL};
const char *const format_names[] = {FORMATS(NAME) NULL};

enum { PLACES = sizeof format_names / sizeof *format_names };

const char *sheet_format_names[PLACES];
const char *palette_format_names[PLACES + 1] = {"none"};

// Stages point to these lists from constant descriptors, so they are filled before anything runs.
__attribute__((constructor)) static void list_names(void) {
  const char **sheet = sheet_format_names, **palette = palette_format_names + 1;
  for (const Format *const *format = formats; *format; format++) {
    if ((*format)->lossless && !(*format)->opaque) *sheet++ = (*format)->name;
    if ((*format)->palette) *palette++ = (*format)->name;
  }
}

const Format *format_named(const char *name) {
  const Format *const *format = formats;
  while (*format && strcmp((*format)->name, name) != 0) format++;
  return *format;
}

const Format *format_sniff(const uint8_t *data, size_t size) {
  const Format *const *format = formats;
  while (*format && !(*format)->sniff(data, size)) format++;
  return *format;
}
