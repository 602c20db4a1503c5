// Vector code, chosen at run time beside plain C that gives the same bytes.
#ifndef CORE_CPU_H
#define CORE_CPU_H

#include <stdbool.h>

// Whether AVX2 kernels run: the processor has it, and ATLASRUN_SIMD=0 has not switched it off.
bool cpu_vector(void);

#define KERNEL_BODY static inline __attribute__((always_inline))

#if defined(__x86_64__)
#define CPU_HAS_VECTOR_BUILD 1
#define VECTOR_TARGET __attribute__((target("avx2")))
#else
#define CPU_HAS_VECTOR_BUILD 0
#define VECTOR_TARGET
#endif

// Defines `static void NAME PARAMETERS` from `KERNEL_BODY void NAME_body PARAMETERS`, which is compiled
// twice: plainly and vectorised for AVX2. The build never fuses or reorders floating-point operations,
// so the two agree bit for bit.
#define VECTOR_KERNEL(name, parameters, arguments)     \
  VECTOR_TARGET static void name##_vector parameters { \
    name##_body arguments;                             \
  }                                                    \
  static void name parameters {                        \
    if (cpu_vector())                                  \
      name##_vector arguments;                         \
    else                                               \
      name##_body arguments;                           \
  }

#endif
