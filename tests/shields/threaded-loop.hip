// LLVM joins the two tests of lane 0, so that the other lanes shuffle without it, for ever.
// GPU: gfx942 gfx1100
// Block: 32
// In: 2
// Out: 0xdeadbef2 32 32
// Stock: the step limit was reached
#include "reproducer.h"

KERNEL(k) {
  u32 lane = threadIdx.x, jobs = in[0];
  for (;;) {
    u32 job = 0;
    if (lane == 0)
      job = __atomic_fetch_add(out, 1, __ATOMIC_RELAXED) - 0xdeadbeef;
    job = __shfl(job, 0);
    if (job >= jobs)
      break;
    u32 hits = __popcll(__ballot(in[1 + job * 32 + lane] == 0));
    if (lane == 0)
      out[1 + job] = hits;
  }
}
