// Wave ids and lane ids as people spell them, in kernels that declare their block shape.
// Launch each with the shape it declares and one block; `in` holds 1,024 words.
#include "twin.h"

#include <wavefold/wave.hpp>

#define KERNEL(NAME, ...)                                                                          \
  extern "C" WAVEFOLD_BLOCK(__VA_ARGS__) __global__ __launch_bounds__(256) void NAME(              \
      u32 *__restrict out, const u32 *__restrict in)

// One wave walks one row of a table.
INLINE u32 row_total(const u32 *in, u32 row, u32 x) {
  u32 total = 0;
#pragma nounroll
  for (u32 i = 0, n = in[row] & 7; i < n; ++i)
    total += in[16 + row * 8 + i] * (x + i);
  return total;
}

KERNEL(row_per_wave, 256) { out[threadIdx.x] = row_total(in, threadIdx.x / W, threadIdx.x); }
KERNEL(row_per_wave_hand, 256) {
  out[threadIdx.x] = row_total(in, uniform(threadIdx.x) / W, threadIdx.x);
}

KERNEL(global_wave, 256) {
  u32 id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = row_total(in, id / W, id);
}
KERNEL(global_wave_hand, 256) {
  u32 id = blockIdx.x * 256 + threadIdx.x;
  out[id] = row_total(in, uniform(id) / W, id);
}

KERNEL(y_is_wave, 64, 4) {
  out[threadIdx.y * 64 + threadIdx.x] = row_total(in, threadIdx.y, threadIdx.x);
}
KERNEL(y_is_wave_hand, 64, 4) {
  out[threadIdx.y * 64 + threadIdx.x] = row_total(in, uniform(threadIdx.y), threadIdx.x);
}

KERNEL(tile_wave, 16, 16) {
  u32 flat = threadIdx.y * 16 + threadIdx.x;
  out[flat] = row_total(in, flat / W, flat);
}
KERNEL(tile_wave_hand, 16, 16) {
  u32 flat = threadIdx.y * 16 + threadIdx.x;
  out[flat] = row_total(in, uniform(flat) / W, flat);
}

KERNEL(thread_rank, 256) {
  u32 t = threadIdx.x;
  out[t] = __popcll(__ballot(in[t] & 1) & ((1ull << (t % W)) - 1));
}
KERNEL(thread_rank_hand, 256) {
  u32 t = threadIdx.x;
  out[t] = count_below(ballot(in[t] & 1), 0);
}
