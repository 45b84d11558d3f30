// HIP 7's headers refuse each of these kernels until wavefold-rewrite has mended it.

#define EVERY_LANE 0xffffffff
#define WARP warpSize
#define DOWN(v, d) __shfl_down_sync(EVERY_LANE, v, d)

struct Tuning {
  static constexpr unsigned lanes = WARP;
};
template <int N = warpSize> __device__ unsigned total(unsigned v) {
  for (int m = N / 2; m; m /= 2)
    v += __shfl_xor(v, m, N);
  return v;
}
KERNEL(constant_size) {
  __shared__ unsigned of_wave[128 / warpSize];
  of_wave[threadIdx.x / Tuning::lanes] = total(in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = of_wave[threadIdx.x / Tuning::lanes];
}

__device__ unsigned broadcast(unsigned v, unsigned mask = EVERY_LANE) {
  return __shfl_sync(mask, v, 0);
}
KERNEL(narrow_shuffles) {
  unsigned sum = in[threadIdx.x];
  for (int d = warpSize / 2; d; d /= 2)
    sum += DOWN(sum, d);
  out[threadIdx.x] = broadcast(sum);
}

KERNEL(group_sum) {
  unsigned sum = in[threadIdx.x];
  for (int d = 16; d; d /= 2)
    sum += DOWN(sum, d);
  out[threadIdx.x] = __shfl_sync(EVERY_LANE, sum, 0);
}

KERNEL(wave_votes) {
  unsigned word = in[threadIdx.x];
  unsigned odd = __ballot_sync(~0u, word & 1);
  out[threadIdx.x] = __builtin_popcount(odd);
  if (word & 1)
    out[threadIdx.x] += 100 * __any_sync(odd, word % 64 == 1);
}

KERNEL(group_votes) {
  unsigned lane = threadIdx.x % 32, word = in[threadIdx.x];
  unsigned odd = __ballot_sync(EVERY_LANE, word & 1);
  out[threadIdx.x] = __builtin_popcount(odd & ((1u << lane) - 1)) + __shfl_sync(-1, word, 3);
  if (word & 1)
    out[threadIdx.x] += 100 * __all_sync(odd, word % 64 != 1);
}

KERNEL(odd_leaders) {
  unsigned lane = threadIdx.x % 32, word = in[threadIdx.x], sum = 0;
  for (unsigned left = __ballot_sync(EVERY_LANE, word & 1); left; left &= left - 1)
    sum += __shfl_sync(EVERY_LANE, word & 1, __builtin_ffs(left) - 1);
  unsigned active = EVERY_LANE;
  active = __ballot_sync(active, lane < 16);
  if (lane < 16)
    sum += 100 * __any_sync(0xffff, word % 64 == 1) + 1000 * __builtin_popcount(active);
  out[threadIdx.x] = sum;
}

#define DEFINE_SWAP(Name)                                                                          \
  template <bool Swaps> __device__ unsigned swap_##Name(unsigned v) {                              \
    if constexpr (Swaps)                                                                           \
      return __shfl_xor_sync(0xffffffff, v, 1);                                                    \
    return v;                                                                                      \
  }
DEFINE_SWAP(pairs)
KERNEL(in_macro_and_branch) {
  unsigned sum = 0;
#pragma unroll warpSize
  for (int i = 0; i < 2; ++i)
    sum += swap_pairs<true>(in[threadIdx.x]) - swap_pairs<false>(in[threadIdx.x]);
  out[threadIdx.x] = sum;
}
