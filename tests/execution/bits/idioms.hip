// Each idiom twice: on a value for each lane, and on values that are the same in all lanes.
#include "tests/support/MiniHip.h"

// The volatile reads give each kernel the same instructions around its idiom.
#define IDIOM(Name, Limit)                                                                         \
  INLINE u32 Name##_body(u32 a, u32 b, u32 c);                                                     \
  KERNEL(Name) {                                                                                   \
    const volatile u32 *mine = in + 3 * threadIdx.x;                                               \
    u32 a = mine[0], b = mine[1], c = mine[2];                                                     \
    out[threadIdx.x] = Name##_body(a, b, c);                                                       \
  }                                                                                                \
  UNIFORM_KERNEL(Name)                                                                             \
  INLINE u32 Name##_body(u32 a, u32 b, u32 c)

#ifdef WITH_UNIFORM
#define UNIFORM_KERNEL(Name)                                                                       \
  KERNEL(Name##_uniform) {                                                                         \
    const u32 *ours = in + 3 * blockIdx.x;                                                         \
    out[blockIdx.x] = Name##_body(ours[0], ours[1], ours[2]);                                      \
  }
#else
#define UNIFORM_KERNEL(Name)
#endif

#include "tests/execution/bits/Idioms.h"

IDIOM(nothing, 0) { return a; }
