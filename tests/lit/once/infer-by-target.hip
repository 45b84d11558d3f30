// The device compile would read each of these launches otherwise than the host, which makes it.
// DEFINE: %{infer} = %clang %gpu -I%root/headers %plugin -std=c++17 -w -O1 -emit-llvm %s \
// DEFINE:   -fplugin-arg-wavefold-shapes=infer -Rpass=wavefold 2>&1 > %t
// DEFINE: %{only-plain} = FileCheck %s --implicit-check-not="inferred the block {{[0-9]}}"
// RUN: %{infer} | %{only-plain}
// RUN: %{infer} -DARGUMENT | %{only-plain}
// RUN: %{infer} -DMEMBER | %{only-plain}
// RUN: %{infer} -DDEFAULT | %{only-plain}
// RUN: %{infer} -DCHOICE | %{only-plain}
// RUN: %{infer} -DHIDDEN | %{only-plain}

// Where some of the host's text is out of reach, no launch counts.
// RUN: %{infer} -DINCLUDES | not grep "inferred the block"
// RUN: mkdir -p %t.temps && cd %t.temps
// RUN: %clang %gpu %config -std=c++17 -w -save-temps -fplugin-arg-wavefold-shapes=infer %s \
// RUN:   -Rpass=wavefold -Rpass-missed=wavefold 2>&1 > %t \
// RUN:   | FileCheck %s --check-prefix=UNSEEN --implicit-check-not="inferred the block"
// UNSEEN: no shape for 'plain': the host's compile may see text that this one cannot
#include "bare.h"
#include <wavefold/wave.hpp>

constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

#define LAUNCH(name, ...)                                                                          \
  __global__ void name() {}                                                                        \
  void launch_##name() { name<<<1, __VA_ARGS__>>>(); }

// CHECK: inferred the block 128,2,1 for 'plain'
constexpr int rows = 2;
LAUNCH(plain, dim3(128, rows))

LAUNCH(header_function, 2 * wavefold::wave_size())
LAUNCH(header_macro, 2 * WAVEFOLD_WAVE_SIZE)

#ifdef __GFX9__
#define CDNA
using mask = u64;
#else
#define RDNA
using mask = u32;
#endif
#ifdef CDNA
#define BY_DEFINED 256
#else
#define BY_DEFINED 64
#endif
#ifndef RDNA
#define BY_SKIPPED 256
#else
#define BY_SKIPPED 64
#endif
#define WAVE __AMDGCN_WAVEFRONT_SIZE
#if WAVE == 64
#define BY_EXPANSION 256
#else
#define BY_EXPANSION 64
#endif
LAUNCH(by_defined, BY_DEFINED)
LAUNCH(by_skipped, BY_SKIPPED)
LAUNCH(by_expansion, BY_EXPANSION)
LAUNCH(by_type, sizeof(mask) * 16)
LAUNCH(by_array, sizeof(short[warpSize]))

struct narrow {
  static constexpr int threads = 64;
};
struct wide {
  static constexpr int threads = 256;
};
#ifdef __GFX9__
using chosen = wide;
#else
using chosen = narrow;
#endif
LAUNCH(by_qualifier, chosen::threads)

constexpr int interrupted() {
#ifndef __HIP_DEVICE_COMPILE__
  return 256;
#endif
  return 64;
}
__attribute__((host)) constexpr int overloaded() { return 256; }
__device__ constexpr int overloaded() { return 64; }
constexpr int either() { return overloaded(); }
LAUNCH(by_return, interrupted())
LAUNCH(by_overload, either())

enum { last_lane = warpSize - 1, lanes };
LAUNCH(enumerator, lanes)

struct initialised {
  int threads = 2 * warpSize;
};
struct constructed {
  int threads;
  constexpr constructed() : threads(warpSize) {}
};
constexpr initialised by_initialiser;
constexpr constructed by_constructor;
LAUNCH(member_initialiser, by_initialiser.threads)
LAUNCH(constructor, by_constructor.threads)

struct reversed : dim3 {
  reversed(int z, int y, int x) : dim3(x, y, z) {}
};
LAUNCH(derived, reversed(1, 2, 64))

int threads = 64;
__global__ void global() {}
void launch_global() {
  extern int threads;
  global<<<1, threads>>>();
}

struct holder {
  static __global__ void member() {}
};
void launch_member(holder object) {
  holder::member<<<1, 64>>>();
  object.member<<<1, 128>>>();
}

LAUNCH(in_hidden_macro, 64)
#define LAUNCH_AGAIN in_hidden_macro<<<1, 128>>>()

template <int N> struct constant {
  static constexpr int value = N;
};
__global__ void from_template() {}
template <int N> void launch() { from_template<<<1, N>>>(); }
#ifdef DEFAULT
template <int N = warpSize> void launch_default() { from_template<<<1, N>>>(); }
#endif
template <int N> void choose() {
  if constexpr (warpSize == N)
    from_template<<<1, 64>>>();
}

void launch_templates() {
#if defined(ARGUMENT)
  launch<2 * warpSize>();
#elif defined(MEMBER)
  from_template<<<1, constant<warpSize>::value>>>();
#elif defined(DEFAULT)
  launch_default();
#elif defined(CHOICE)
  choose<64>();
#elif defined(HIDDEN)
  launch<64>();
#ifndef __HIP_DEVICE_COMPILE__
  launch<128>();
#endif
#endif
}

void launch_on_host() {
#ifndef __HIP_DEVICE_COMPILE__
  LAUNCH_AGAIN;
#endif
}

#ifdef INCLUDES
#ifndef __HIP_DEVICE_COMPILE__
#include "more-launches.h"
#endif
#endif
