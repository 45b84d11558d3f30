// Whatever consumes a shuffle, the assembler accepts the result, and DPP stays off 64-bit operands.
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 %s > %t.s
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=%arch -mattr=+wavefrontsize%wave %t.s -o %t.checked
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -emit-llvm %s | %llc -filetype=obj -o %t.o
// RUN: FileCheck %s --implicit-check-not="{{[fiub]64[^ ]*_dpp}}" < %t.s
// CHECK: quad_perm
#include "tests/support/MiniHip.h"

#define NAME(line) JOIN(consumer_, line)
#define JOIN(a, b) a##b
#define CONSUMER(...)                                                                              \
  extern "C" __attribute__((device, used)) auto NAME(__LINE__)(u32 word, u32 y, float f) {         \
    u32 x = __shfl_xor(word, 1), n = __builtin_amdgcn_workgroup_id_x();                            \
    float a = __builtin_bit_cast(float, x);                                                        \
    return __VA_ARGS__;                                                                            \
  }

CONSUMER(double(a))
CONSUMER(double(x))
CONSUMER(double(int(x)))
CONSUMER(u64(x) * y + n)
CONSUMER((long long)int(x) * int(y) + y)
CONSUMER(u64(y) << (x & 63))
CONSUMER(__builtin_ldexp(double(f), x))
CONSUMER(x * 8 + y)
CONSUMER(x + n + y)
CONSUMER(x < n ? y : 5)
CONSUMER(x > 9 ? y : n)
CONSUMER(int(short(x)))
CONSUMER(x >> 8 & 255)
CONSUMER((x & 0xff) | y)
CONSUMER((x ^ n) + y)
CONSUMER(x - n)
CONSUMER(x *n)
CONSUMER(__builtin_popcount(x))
CONSUMER(__builtin_amdgcn_alignbit(x, n, y))
CONSUMER(__builtin_elementwise_add_sat(x, 7u))
CONSUMER(__builtin_fmaf(a, 2.0f, f))
CONSUMER(__builtin_fmaf(a, 3.7f, f))
CONSUMER(__builtin_fabsf(a) * 4.0f)
CONSUMER(__builtin_amdgcn_fmed3f(a, 0.5f, f))
CONSUMER(__builtin_amdgcn_classf(a, 3))
#if __has_builtin(__builtin_amdgcn_dot4_f32_fp8_fp8)
CONSUMER(__builtin_amdgcn_dot4_f32_fp8_fp8(x, y, f))
CONSUMER(__builtin_amdgcn_dot4_f32_bf8_bf8(x, y, f))
#endif
// LLVM 23 prints this one in a form that its assembler refuses.
#if __has_builtin(__builtin_amdgcn_cvt_pk_f32_fp8) && __clang_major__ != 23
CONSUMER(__builtin_amdgcn_cvt_pk_f32_fp8(x, false))
#endif
#if __has_builtin(__builtin_amdgcn_fdot2_f32_bf16)
using pair = short __attribute__((ext_vector_type(2)));
CONSUMER(__builtin_amdgcn_fdot2_f32_bf16(__builtin_bit_cast(pair, x), __builtin_bit_cast(pair, y),
                                         f, false))
#endif
