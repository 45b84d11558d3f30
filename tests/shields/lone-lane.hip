// In a block of one thread, LLVM branches on a lane mask as if all its bits were equal.
// GPU: gfx90a
// Block: 1
// In: 5
// Out: 5 5
// Stock: out[1] is 0xdeadbeef,
// Until: 22
#include "reproducer.h"

KERNEL(k, __launch_bounds__(1)) {
  if (!ownBit(~0ull << 29))
    out[1] = in[0];
  out[0] = in[0];
}
