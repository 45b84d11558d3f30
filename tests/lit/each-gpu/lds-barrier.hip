// No run can show that a fence is missing, so each kind of barrier is checked in the assembly.
// REQUIRES: rdna
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 %s > %t.s
// RUN: python3 %S/Inputs/barrier-kinds.py %t.s | FileCheck %s --match-full-lines
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-disable=lds-barrier %s > %t.off
// RUN: python3 %S/Inputs/barrier-kinds.py %t.off | FileCheck %s --check-prefix=OFF --implicit-check-not=" lds"
// OFF: only_tiles: whole
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass-missed=wavefold %s 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=WHY
// WHY-DAG: orders global memory too: a store before it may matter after it
// WHY-DAG: orders global memory too: an atomic, a volatile access, a fence, a call or assembly may come before it
// WHY-DAG: orders global memory too: its function is not inlined
#include "tests/support/MiniHip.h"

#define CASE(name) extern "C" __global__ void name(u32 *out, u32 *in, u32 n)
#define T threadIdx.x
__shared__ u32 tile[256];
__device__ u32 flag;
INLINE u32 exchange(u32 x) {
  tile[T] = x;
  __syncthreads();
  return tile[255 - T];
}

// CHECK: only_tiles: lds
KERNEL(only_tiles) {
  u32 x = exchange(T);
  out[T] = x + in[T];
}

// The load is not used before the barrier, and another thread overwrites its word after it.
// CHECK-NEXT: load_then_store: lds-after-loads
CASE(load_then_store) {
  u32 old = in[T ^ 64];
  out[T] = exchange(T) + old;
}
// CHECK-NEXT: load_then_signal: lds-after-loads
CASE(load_then_signal) {
  u32 old = in[T];
  u32 x = exchange(T);
  __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
  tile[T + 1] = x + old;
}

// CHECK-NEXT: store_then_load: whole
CASE(store_then_load) {
  out[T] = n;
  u32 x = exchange(T);
  tile[T + 1] = x + in[T ^ 64];
}
// CHECK-NEXT: store_then_store: whole
CASE(store_then_store) {
  out[T] = n;
  u32 x = exchange(T);
  out[T ^ 64] = x;
}
// CHECK-NEXT: store_then_signal: whole
KERNEL(store_then_signal) {
  out[T] = T;
  if (exchange(T) == 0)
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
}
// CHECK-NEXT: store_in_last_turn: whole
CASE(store_in_last_turn) {
#pragma nounroll
  for (u32 i = 0; i < n; ++i)
    out[T] = exchange(in[T ^ 64]);
}
// CHECK-NEXT: store_through_loaded_pointer: whole
extern "C" __global__ void store_through_loaded_pointer(u32 **pointers, const u32 *in) {
  pointers[0][T] = T;
  u32 x = exchange(T);
  tile[T + 1] = x + in[T ^ 64];
}
// CHECK-NEXT: copy_then_load: whole
CASE(copy_then_load) {
  __builtin_memcpy(out + T * 64, in, n);
  u32 x = exchange(T);
  tile[T + 1] = x + out[T];
}
// CHECK-NEXT: store_elsewhere: lds
KERNEL(store_elsewhere) {
  out[T] = T;
  u32 x = exchange(T);
  tile[T + 1] = x + in[T ^ 64];
}

// Only the second barrier has a store before it.
// CHECK-NEXT: two_phases: lds whole
CASE(two_phases) {
  out[T] = exchange(T);
  __syncthreads();
  tile[T] = out[T ^ 64];
}
// The two barriers meet each other.
// CHECK-NEXT: barriers_in_branches: whole whole
CASE(barriers_in_branches) {
  if (__builtin_amdgcn_readfirstlane(T) == 0) {
    out[T] = n;
    __syncthreads();
    tile[T] = n;
    __builtin_amdgcn_s_sleep(0);
  } else {
    __syncthreads();
    tile[T] = out[T % 32];
  }
}

// One thread's poll reaches the others only through the barrier.
// CHECK-NEXT: after_volatile_poll: whole
KERNEL(after_volatile_poll) {
  while (T == 0 && !*(volatile u32 *)&flag) {
  }
  u32 x = exchange(T);
  out[T] = x + in[T];
}
// CHECK-NEXT: after_atomic: whole
KERNEL(after_atomic) { out[T] = exchange(__atomic_fetch_add(&flag + T, 1, __ATOMIC_RELAXED)); }
// CHECK-NEXT: after_atomic_load: whole
KERNEL(after_atomic_load) { out[T] = exchange(__atomic_load_n(&flag, __ATOMIC_RELAXED)); }
// CHECK-NEXT: after_fence: whole
KERNEL(after_fence) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  out[T] = exchange(in[T]);
}
// CHECK-NEXT: after_assembly: whole
KERNEL(after_assembly) {
  asm volatile("s_nop 0");
  out[T] = exchange(in[T]);
}
// CHECK-NEXT: after_lds_atomic: lds-after-loads
KERNEL(after_lds_atomic) {
  out[T] = exchange(__atomic_fetch_add(tile + in[T] % 8, 1, __ATOMIC_RELAXED));
}

extern "C" __device__ __attribute__((noinline)) void stores() { flag = T; }
// CHECK-NEXT: after_call: whole
KERNEL(after_call) {
  stores();
  out[T] = exchange(in[T]);
}
// CHECK-NEXT: not_inlined: whole
extern "C" __device__ __attribute__((noinline, used)) u32 not_inlined(u32 x) { return exchange(x); }
