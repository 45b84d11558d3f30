// DEFINE: %{verify} = %clang -x hip --offload-arch=gfx900 -nogpuinc -nogpulib -I%S/../Inputs \
// DEFINE:   -fsyntax-only %plugin %s -Xclang
// RUN: %{verify} -verify=parse -DPARSE
// RUN: %{verify} -verify=end
#include "bare.h"

// clang-format off
#ifdef PARSE
[[wavefold::block(0)]] __global__ void zero() {} // parse-error {{from 1 to 1024, not 0}}
[[wavefold::block(-64)]] __global__ void negative() {} // parse-error {{not -64}}
[[wavefold::block(1ull << 32 | 64)]] __global__ void huge() {} // parse-error {{not 4294967360}}
[[wavefold::block(64, 32)]] __global__ void large() {} // parse-error {{at most 1024 threads, not 2048}}
[[wavefold::block(64.0)]] __global__ void real() {} // parse-error {{an integer constant}}
[[wavefold::block("64")]] __global__ void text() {} // parse-error {{an integer constant}}
[[wavefold::block]] __global__ void none() {} // parse-error {{at least 1 argument}}
[[wavefold::block(1, 2, 3, 4)]] __global__ void four() {} // parse-error {{no more than 3}}
[[wavefold::block(64)]] int variable; // parse-error {{applies only to a kernel}}
[[block(64)]] __global__ void bare() {} // parse-error {{write this attribute as}}
int size;
[[wavefold::block(size)]] __global__ void unknown() {} // parse-error {{an integer constant}}
[[wavefold::block(typo)]] __global__ void missing() {} // parse-error {{is not declared}}
#else
[[wavefold::block(64)]] __device__ void function() {} // end-error {{put it on a __global__ function}}
[[wavefold::off]] void host() {} // end-error {{applies only to a kernel}}

constexpr int Rows = 2;
enum { Columns = 64 };
[[wavefold::block(Columns, Rows)]] __global__ void named() {}

template <int N> [[wavefold::block(N, 2)]] __global__ void sized() {} // end-error {{not 2048}}
template __global__ void sized<64>();
template __global__ void sized<1024>(); // end-note {{instantiated here}}

[[wavefold::block(64, 2), wavefold::block_1d]] __global__ void flat() {} // end-error {{contradicts}}
[[wavefold::block(48), wavefold::block_whole_waves]] __global__ void rows() {} // end-error {{contradicts}}
[[wavefold::block(64), wavefold::block(128)]] __global__ void twice() {} // end-error {{contradicts}}
#endif
