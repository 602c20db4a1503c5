#include "core/cpu.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool vector;

__attribute__((constructor)) static void choose_kernels(void) {
#if CPU_HAS_VECTOR_BUILD
  const char *setting = getenv("ATLASRUN_SIMD");
  __builtin_cpu_init();
  vector = __builtin_cpu_supports("avx2") && !(setting && strcmp(setting, "0") == 0);
#endif
}

bool cpu_vector(void) {
  return vector;
}

double cpu_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
