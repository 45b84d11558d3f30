// Each kernel compiles, and is wrong in one wave size until wavefold-rewrite has mended it.

#define LAST_OF_GROUP(v) __shfl(v, 31)
__device__ unsigned first_of_group(unsigned v) { return __shfl(v, 0, warpSize); }

KERNEL(group_scan) {
  unsigned lane = threadIdx.x & 31, sum = in[threadIdx.x];
  for (unsigned d = 1; d < 32; d *= 2)
    if (unsigned before = __shfl_up(sum, d); lane >= d)
      sum += before;
  out[threadIdx.x] = LAST_OF_GROUP(sum) - first_of_group(sum);
}

KERNEL(group_neighbour) { out[threadIdx.x] = __shfl_up(in[threadIdx.x], 1) + threadIdx.x / 32; }

template <class T> __device__ T from_16(T v) {
  for (int d = 16; d > 0; d /= 2)
    v += __shfl_down(v, d);
  return v;
}
KERNEL(wave_sum) {
  unsigned sum = from_16(in[threadIdx.x]);
  out[threadIdx.x] = __shfl(sum, 0) + threadIdx.x / warpSize;
}

KERNEL(wave_scan) {
  unsigned lane = threadIdx.x % warpSize, sum = in[threadIdx.x];
  for (unsigned d = 1; d < 32; d *= 2)
    if (unsigned before = __shfl_up(sum, d); lane >= d)
      sum += before;
  out[threadIdx.x] = sum;
}

KERNEL(odd_up_to_here) {
  unsigned long long up_to = (1ull << (__lane_id() + 1)) - 1;
  out[threadIdx.x] = __builtin_popcountll(__ballot(in[threadIdx.x] & 1) & up_to);
}

KERNEL(odd_below) {
  unsigned long long below = ~0ull >> (64 - __lane_id());
  out[threadIdx.x] = __builtin_popcountll(__ballot(in[threadIdx.x] & 1) & below);
}

KERNEL(first_32) {
  if (threadIdx.x >= 32)
    return;
  unsigned sum = in[threadIdx.x];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_xor_sync(~0ull, sum, d, 32);
  out[threadIdx.x] = sum;
}

KERNEL(everyone, WAVEFOLD_BLOCK(128)) { out[threadIdx.x] = __ballot(in != nullptr) == ~0ull; }

KERNEL(shared_steps) {
  __shared__ unsigned cells[128];
  unsigned t = threadIdx.x;
  cells[t] = in[t];
  __syncthreads();
  if (t < 16) {
    cells[t] += cells[t + 16];
    cells[t] += cells[t + 8];
    for (unsigned d = 4; d > 0; d /= 2)
      cells[t] += cells[t + d];
  }
  __syncthreads();
  out[t] = cells[0];
}
