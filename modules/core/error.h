// How modules report failure: return false, with the cause and the remedy in an Error.
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <stdbool.h>

// The values are the process's exit statuses.
typedef enum { ERROR_CHECK = 1, ERROR_FAULT = 2 } ErrorKind;

typedef struct {
  ErrorKind kind;
  char message[2048];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Turns the message into "SUBJECT: message".
void error_prefix(Error *error, const char *subject);

// For `return fail(error, ...)`. Macros, so that analysers see the false.
#define fail(error, ...) (error_set(error, ERROR_FAULT, __VA_ARGS__), false)
#define fail_check(error, ...) (error_set(error, ERROR_CHECK, __VA_ARGS__), false)

#endif
