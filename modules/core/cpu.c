#include "core/cpu.h"

#include "os/system.h"

static bool vector;

__attribute__((constructor)) static void choose_kernels(void) {
#if CPU_HAS_VECTOR_BUILD
  __builtin_cpu_init();
  vector = __builtin_cpu_supports("avx2") && !system_variable_is("ATLASRUN_SIMD", "0");
#endif
}

bool cpu_vector(void) {
  return vector;
}
