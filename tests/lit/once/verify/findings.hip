// What wavefold-verify finds in kernels, what it cannot run, and its options.
// RUN: %build-hip -g --offload-arch=gfx90a --offload-arch=gfx1030 %s -o %t -Wl,-z,now
// RUN: %build-hip --offload-arch=gfx90a %s -o %t.other -DPLANTED=1
// DEFINE: %{verify} = wavefold-verify --offload-arch=gfx90a
#include <hip/hip_runtime.h>

#include <cassert>
#include <string>

#ifndef PLANTED
#define PLANTED 0
#endif

// The program goes on with its own results, and each launch starts from those in both builds.
// RUN: %exits 1 %{verify} --against=%t.other --json=%t.json %t differ | FileCheck %s --check-prefix=DIFFER
// DIFFER:      error: launch 2, of 'differ(int*, int)': the builds differ in 1 byte, first at offset 20 of the 256 bytes of allocation 2 (hipMalloc), which argument 1 points into
// DIFFER-NEXT: program: 0x00000002 (as int 2,
// DIFFER-NEXT: against: 0x00000003 (as int 3,
// DIFFER-NOT:  error
// DIFFER:      differ(int*, int): 3 launches, 1 with a difference
// DIFFER:      the builds differ in 1 of 3 launches
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// JSON: "errors": [
// JSON-NEXT: "launch 2, of
// JSON: "against": {
// JSON: "differing_launches": 1,
// JSON: "launches": 3,
// JSON: "program": {
// JSON: "lds": 0,
// JSON: "memory": 6,
// JSON: "note": "These are counts
// JSON: "status": 1
__global__ void differ(int *out, int round) {
  out[threadIdx.x] += 1 + (PLANTED && round == 1 && threadIdx.x == 5);
}

// RUN: %exits 1 %{verify} --against=%t.other %t stray | FileCheck %s --check-prefix=STRAY
// RUN: %exits 1 %{verify} --against=%t %t.other stray | FileCheck %s --check-prefix=STRAY
// STRAY: first at offset 8 of the variable 'table'
// STRAY: the builds print different text
// STRAY-NEXT: program: number {{[01]}}
__device__ int table[4];
__global__ void stray() {
  if (PLANTED)
    table[2] = 1;
}
__global__ void speak() { printf("same\nnumber %d\n", PLANTED); }

// RUN: %exits 1 %{verify} %t overrun | FileCheck %s --check-prefix=BOUNDS
// BOUNDS: lane 63 writes 4 bytes out of bounds, at offset 256 of the 256 bytes of allocation 2
// BOUNDS-NEXT: findings.hip:[[@LINE+1]], in overrun
__global__ void overrun(int *out) { out[threadIdx.x + 1] = 1; }

// RUN: %exits 0 %{verify} --against=%t.other %t tile 64 | grep "warning: .* it reads out of bounds, at offset 256"
// RUN: %exits 1 %{verify} %t tile 65 | grep "error: .* lane 0 reads 4 bytes out of bounds, at offset 256"
__global__ void tile(int *out, int used) {
  __shared__ int cells[128];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    out[0] = cells[used - 1];
}

// Right in wave32 alone: in wave64, half of the sums are missing.
// RUN: %exits 0 wavefold-verify --offload-arch=gfx1030 %t narrow | not grep warning
// RUN: %exits 1 %{verify} %t narrow | FileCheck %s --check-prefix=NARROW
// NARROW: reads LDS that nothing wrote, and the result depends on it
// NARROW-NEXT: findings.hip:[[@LINE+6]], in narrow
__global__ void narrow(int *out) {
  __shared__ int of_wave[2];
  if (threadIdx.x % warpSize == 0)
    of_wave[threadIdx.x / warpSize] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = of_wave[threadIdx.x / 32];
}

// RUN: %exits 0 %{verify} %t discard | grep "warning: .* no result was seen to depend on it"
__global__ void discard(int *out) {
  __shared__ volatile int unset[64];
  int value = unset[threadIdx.x];
  out[threadIdx.x] += out[0] == 77 ? value : 1;
}

// RUN: %exits 1 %{verify} %t trap | FileCheck %s --check-prefix=TRAP
// TRAP: the kernel trapped
// TRAP-NEXT: findings.hip:[[@LINE+1]], in trap
__global__ void trap() { __builtin_trap(); }

// RUN: %exits 1 %{verify} %t assert | FileCheck %s --check-prefix=ASSERT
// ASSERT: findings.hip:[[@LINE+2]]: {{.*}}threadIdx.x != 3
// ASSERT: the kernel trapped
__global__ void insist() { assert(threadIdx.x != 3); }

// RUN: %exits 2 %{verify} %t unknown | grep "unknown instruction: 'v_mfma_f64_4x4x4f64"
__global__ void unknown() {
#ifdef __gfx90a__
  asm volatile("v_mfma_f64_4x4x4f64 a[0:1], v[0:1], v[0:1], a[0:1]");
#endif
}

// A new allocation does not take the place of the old one.
// RUN: %exits 1 %{verify} %t freed | FileCheck %s --check-prefix=FREED
// RUN: %exits 1 %{verify} %t copy-freed | FileCheck %s --check-prefix=FREED
// FREED: error: {{.*}} of the 256 bytes of allocation 2 (hipMalloc), which was freed

// RUN: %exits 0 %{verify} %t index 3
// RUN: %exits 1 %{verify} %t index -1000 | FileCheck %s --check-prefix=BEFORE
// RUN: %exits 1 %{verify} %t constant -1000 | FileCheck %s --check-prefix=BEFORE
// BEFORE: out of bounds, {{.*}} of the code and its variables, where {{no variable lies|constants lie}}
__constant__ int weights[4];
__global__ void store_at(int index) { table[index] = 1; }
__global__ void load_at(int *out, int index) { *out = weights[index]; }

// A stale guess only costs the loop a turn, but a stale result is wrong.
// RUN: %exits 0 %{verify} --against=%t.other %t guess 0
// RUN: %exits 1 %{verify} %t guess 1 | grep "error: .* may be stale"
__global__ void greatest(int *most, bool keeps_guess) {
  __syncthreads();
  if (threadIdx.x == 0)
    *most = 7;
  __syncthreads();
  int first, seen, old;
  asm volatile("s_load_dword %0, %1, 0\n s_waitcnt lgkmcnt(0)" : "=s"(first) : "s"(most));
  for (seen = first; (old = atomicCAS(most, seen, max(seen, int(threadIdx.x)))) != seen;)
    seen = old;
  most[1] = keeps_guess ? first : 0;
}

// RUN: %exits 0 %{verify} %t blocks
// RUN: %exits 0 %{verify} --max-blocks=64 %t blocks | not grep "mean nothing"
// RUN: %exits 0 %{verify} --max-blocks 2 --against=%t.other %t blocks | FileCheck %s --check-prefix=BLOCKS
// BLOCKS: cut 1 of 1 launches short, so the program's own checks mean nothing; it exited with status 2
__global__ void blocks(int *out) { atomicAdd(out, 1); }

// The program binds all its symbols as it starts.
// RUN: %exits 2 %{verify} %t lacking | grep "error: the program calls hipIpcCloseMemHandle, which is not"
// RUN: %exits 1 %{verify} %t 127 | grep "the program exited with status 127"
// RUN: %exits 1 %{verify} %t abort | grep "ended by signal 6"
// RUN: %exits 0 %{verify} %t echo --json @%s | grep -x "\-\-json @.*findings.hip"

// RUN: %exits 0 wavefold-verify %t blocks | grep "chooses among gfx1030, gfx90a"
// RUN: %exits 2 wavefold-verify --offload-arch=gfx900 %t blocks | grep "no code for gfx900, only for gfx1030, gfx90a"
// RUN: %exits 2 wavefold-verify --against=%t.other %t blocks | grep "other: it has no code for gfx1030"
// RUN: %exits 2 wavefold-verify --against=/bin/sh %t | grep "holds no GPU code"
// RUN: %exits 2 wavefold-verify --against=%s %t | grep "findings.hip.*not recognized"
// RUN: %exits 2 wavefold-verify --json=%t %t | grep "json would overwrite"
// RUN: %exits 2 wavefold-verify --json=%t.other --against=%t.other %t | grep "json would overwrite"
// RUN: echo data > %t.data && ln -sf %t.data %t.link
// RUN: %exits 2 wavefold-verify --json=%t.link %t %t.data | grep "json would overwrite"
// RUN: grep -x data %t.data
// RUN: echo 'int one(void) { return 1; }' | %clang -x c - -shared -fPIC -o %t.so
// RUN: echo 'int one(void); int main() { return one(); }' | %clang %t.so -x c - -o %t.user
// RUN: %exits 2 wavefold-verify --json=%t.so %t.user | grep "json would overwrite"
// RUN: %exits 2 wavefold-verify --json=%t.missing/out.json %t | grep "No such file"
// RUN: %exits 2 wavefold-verify --max-blocks=0 %t | grep "at least 1"
// RUN: %exits 2 wavefold-verify %t.missing | grep "No such file"
// RUN: %exits 2 wavefold-verify --unknown %t
// RUN: %exits 2 wavefold-verify true | grep "without using HIP"

int main(int, char **arguments) {
  std::string what = arguments[1];
  int *unused, *out, first;
  hipMalloc(&unused, 1);
  hipMalloc(&out, 256);
  hipMemset(out, 0, 256);
  auto read_first = [&] { return hipMemcpy(&first, out, 4, hipMemcpyDeviceToHost), first; };
  for (int round = 0; what == "differ" && round < 3; ++round)
    differ<<<1, 64>>>(out, round);
  if (what == "stray")
    stray<<<1, 1>>>(), speak<<<1, 1>>>();
  if (what == "overrun")
    overrun<<<1, 64>>>(out);
  if (what == "tile")
    tile<<<1, 128>>>(out, atoi(arguments[2]));
  if (what == "narrow")
    narrow<<<1, 64>>>(out);
  if (what == "discard")
    return discard<<<1, 64>>>(out), read_first() != 1;
  if (what == "trap")
    trap<<<1, 1>>>();
  if (what == "assert")
    insist<<<1, 64>>>();
  if (what == "unknown")
    unknown<<<1, 64>>>();
  if (what == "freed" || what == "copy-freed") {
    hipFree(out);
    hipMalloc(&unused, 256);
    return what == "freed" ? (differ<<<1, 64>>>(out, 0), 0) : (read_first(), 0);
  }
  if (what == "index")
    store_at<<<1, 1>>>(atoi(arguments[2]));
  if (what == "constant")
    load_at<<<1, 1>>>(out, atoi(arguments[2]));
  if (what == "guess")
    return greatest<<<1, 64>>>(out, atoi(arguments[2])), read_first() != 63;
  if (what == "blocks")
    return blocks<<<64, 1>>>(out), read_first() % 64;
  if (what == "lacking")
    hipIpcCloseMemHandle(out);
  if (what == "abort")
    abort();
  if (what == "echo")
    printf("%s %s\n", arguments[2], arguments[3]);
  return atoi(arguments[1]);
}
