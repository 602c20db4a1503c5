#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  error->kind = kind;
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void error_prefix(Error *error, const char *subject) {
  Error cause = *error;
  error_set(error, cause.kind, "%s: %s", subject, cause.message);
}
