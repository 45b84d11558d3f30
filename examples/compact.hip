// Stream compaction: keeps the values below a limit, with one atomic a warp. Plain HIP.
#include "problems/compact.h"
#include "run_example.h"

__global__ void compact(unsigned *__restrict__ out, unsigned *__restrict__ kept,
                        const unsigned *__restrict__ in, unsigned size, unsigned limit) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, lane = __lane_id();
  unsigned value = i < size ? in[i] : limit;
  bool keep = value < limit;
  unsigned long long keepers = __ballot(keep);

  unsigned start = 0;
  if (lane == 0)
    start = atomicAdd(kept, __popcll(keepers));
  start = __shfl(start, 0);
  if (keep)
    out[start + __popcll(keepers & ((1ull << lane) - 1))] = value;
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<compact_problem>(compact); }
#endif
