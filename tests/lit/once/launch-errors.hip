// RUN: %clang -x hip --offload-arch=gfx1100 --cuda-host-only -nogpuinc -I%S/../Inputs -fsyntax-only \
// RUN:   %plugin -Xclang -verify=expected,host -fopenmp -fplugin-arg-wavefold-disable=bugs -Wno-deprecated-pragma \
// RUN:   %s
// RUN: %clang -x hip --offload-arch=gfx90a --cuda-device-only -nogpuinc -nogpulib -I%S/../Inputs \
// RUN:   -fsyntax-only %plugin -Xclang -verify=expected,wide -Wno-deprecated-pragma %s
// RUN: %clang -x hip --offload-arch=gfx1100 --cuda-device-only -nogpuinc -nogpulib -I%S/../Inputs \
// RUN:   -fsyntax-only %plugin -Xclang -verify -fplugin-arg-wavefold-disable=host-device-size \
// RUN:   -Wno-deprecated-pragma %s
#include "bare.h"

[[wavefold::block(256)]] __global__ void row() {}          // expected-note 6 {{declared here}}
[[wavefold::block_1d]] __global__ void flat() {}           // expected-note {{declared here}}
[[wavefold::block_whole_waves]] __global__ void waves() {} // expected-note 1-2 {{declared here}}
template <int N> [[wavefold::block(N)]] __global__ void tile() {} // host-note {{declared here}}

template <int N, int Launched> void launch() {
  tile<N><<<1, Launched>>>(); // host-error {{block of 32,1,1, but 'tile' declares 64,1,1}}
}

void wrong(unsigned n) {
  row<<<1, 128>>>();          // expected-error {{block of 128,1,1, but 'row' declares 256,1,1}}
  row<<<1, dim3(16, 16)>>>(); // expected-error {{block of 16,16,1}}
  row<<<1, dim3(n, 2)>>>();   // expected-error {{block of ?,2,1}}
  dim3 block(64, 4);
  row<<<1, block>>>(); // expected-error {{block of 64,4,1}}
  int threads = 256;
  row<<<1, threads / 2>>>();   // expected-error {{block of 128,1,1}}
  flat<<<1, dim3(n, 2)>>>();   // expected-error {{declares ?,1,1}}
  waves<<<1, dim3(48, n)>>>(); // expected-error {{block of 48,?,1}}
  launch<64, 32>();
  waves<<<1, 32>>>(); // wide-error {{block of 32,1,1}}
  if (n > 0)
    row<<<1, 64>>>(); // expected-error {{block of 64,1,1}}
}

void resize(dim3 &);
constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;
#ifdef __GFX11__
#define WAVE 32
#else
#define WAVE 64
#endif

void right(unsigned n) {
  row<<<1, 256>>>();
  row<<<1, n>>>();
  dim3 assigned(64), passed(64), captured(64);
  assigned.x = 256;
  resize(passed);
  [&] { captured = 256; }();
  row<<<1, assigned>>>();
  row<<<1, passed>>>();
  row<<<1, captured>>>();
  // The device compile computes 128, but it is the host that launches.
  row<<<1, warpSize * 4>>>();
  row<<<1, WAVE * 4>>>();
  waves<<<1, dim3(128, n)>>>();
  launch<128, 128>();
}

#ifdef __GFX11__
#define RDNA
#endif
#ifdef RDNA
#define THREADS 64
#else
#define THREADS 256
#endif

template <int N> void dispatch() {
  if (N == 256)
    row<<<1, N>>>();
  switch (N) {
  case 256:
    row<<<1, N>>>();
    break;
  default:
    break;
  }
  if (N != 256)
    return;
  row<<<1, N>>>();
}

void never_run_so(unsigned wave_size) {
  dispatch<64>();
  row<<<1, THREADS>>>();
  if constexpr (false)
    row<<<1, 64>>>();
  if (wave_size == 32)
    waves<<<1, 32>>>();
}

[[wavefold::block(2 * warpSize)]] __global__ void two_waves() {}
template <int N> void launch_waves() { waves<<<1, N>>>(); }

void chosen_by_gpu(unsigned wave_size) {
  if (wave_size == 32) {
    two_waves<<<1, 64>>>();
    launch_waves<32>();
  } else {
    two_waves<<<1, 128>>>();
  }
}

// Only the host's compile defines _OPENMP, or sees the second assignment.
#ifdef _OPENMP
constexpr int by_openmp = 256;
#else
constexpr int by_openmp = 64;
#endif
void host_knows_better() { row<<<1, by_openmp>>>(); }
void host_sees_more() {
  int threads = 64;
#ifdef _OPENMP
  threads = 256;
#endif
  row<<<1, threads>>>();
}
