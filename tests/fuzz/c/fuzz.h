// What the libFuzzer targets share.
#ifndef FUZZ_H
#define FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/threads.h"

// Unlike assert, no flag turns it off.
#define REQUIRE(truth) \
  ((truth) ? (void)0 : ((void)fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #truth), abort()))

// The target's own work. It must give back all the memory that it reserves.
static void fuzz(const uint8_t *data, size_t size);

// A small budget turns a huge picture into a quick refusal.
// NOLINTNEXTLINE(misc-definitions-in-headers): each target is a program of one file
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static bool ready;
  if (!ready) {
    threads_set_count(1);
    memory_set_limit(4 << 20);
    ready = true;
  }
  fuzz(data, size);
  REQUIRE(memory_used() == 0);
  return 0;
}

#endif
