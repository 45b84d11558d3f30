// rocPRIM's sums over a whole wave. Its macros choose between plain shuffles and its own DPP code.
#include <hip/hip_runtime.h>

#include <wavefold/config.hpp>

// rocPRIM 5.3 needs a constant, which warpSize is not in HIP 7.
namespace rocprim {
constexpr int warpSize = WAVEFOLD_WAVE_SIZE;
}

#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>
#include <wavefold/wave.hpp>

template <class Algorithm, class T> __device__ T reduced(T value) {
  __shared__ typename Algorithm::storage_type storage;
  Algorithm().reduce(value, value, storage);
  return value;
}

template <class Algorithm, class T> __device__ T scanned(T value) {
  __shared__ typename Algorithm::storage_type storage;
  Algorithm().inclusive_scan(value, value, storage);
  return value;
}

constexpr unsigned lanes = wavefold::wave_size();

#define KERNELS(T)                                                                                 \
  __global__ void reduce_##T(T *out, const T *in) {                                                \
    T sum = reduced<rocprim::warp_reduce<T, lanes>>(in[threadIdx.x]);                              \
    if (rocprim::lane_id() == 0)                                                                   \
      out[threadIdx.x] = sum;                                                                      \
  }                                                                                                \
  __global__ void all_reduce_##T(T *out, const T *in) {                                            \
    out[threadIdx.x] = reduced<rocprim::warp_reduce<T, lanes, true>>(in[threadIdx.x]);             \
  }                                                                                                \
  __global__ void scan_##T(T *out, const T *in) {                                                  \
    out[threadIdx.x] = scanned<rocprim::warp_scan<T, lanes>>(in[threadIdx.x]);                     \
  }

KERNELS(int)
KERNELS(float)
