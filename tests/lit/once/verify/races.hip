// Races in LDS between waves. Each kernel runs with its writer in the first wave and in the last.
// RUN: %build-hip -g --offload-arch=gfx90a --offload-arch=gfx1030 %s -o %t
// DEFINE: %{racy} = %exits 1 wavefold-verify --offload-arch=gfx90a %t
// DEFINE: %{right} = %exits 0 wavefold-verify --offload-arch=gfx90a %t
#include "Inputs/require.h"

#include <map>
#include <string>

#define KERNEL(name) __global__ void name(int *out, unsigned writer)
#define OWN threadIdx.x

// RUN: %{racy} fence_for_barrier 0 | FileCheck %s --check-prefix=FENCE -DWAVE=0
// RUN: %{racy} fence_for_barrier 255 | FileCheck %s --check-prefix=FENCE -DWAVE=3
// RUN: %exits 1 wavefold-verify --offload-arch=gfx1030 --json=%t.json %t fence_for_barrier 255 \
// RUN:   | FileCheck %s --check-prefix=FENCE -DWAVE=7
// RUN: grep '"races": 1' %t.json
// FENCE: error: launch 1, of 'fence_for_barrier{{.*}}': a race at LDS address 0x0 of block 0, and the result depends on it
// FENCE-NEXT: wave [[WAVE]] writes with 'ds_write_b32
// FENCE-NEXT: races.hip:[[@LINE+8]], in fence_for_barrier
// FENCE-NEXT: wave {{.}} reads with 'ds_read_b32
// FENCE-NEXT: races.hip:[[@LINE+8]], in fence_for_barrier
// FENCE-NOT: error
// FENCE: 1 race in 2 launches
KERNEL(fence_for_barrier) {
  __shared__ int base;
  if (OWN == writer)
    base = out[256];
  __threadfence_block();
  out[OWN] = base + OWN;
}

// RUN: %{racy} reused_too_soon 0 | grep "a race at"
// RUN: %{racy} reused_too_soon 255 | grep "a race at"
KERNEL(reused_too_soon) {
  __shared__ int base;
#pragma nounroll
  for (int round = 0; round < out[256]; ++round) {
    if (OWN == writer)
      base = round;
    __syncthreads();
    out[OWN] += base;
  }
}

// Both orders of the waves give the same sum.
// RUN: %{racy} lost_update 0 | grep "a race at"
KERNEL(lost_update) {
  __shared__ int sum;
  sum = 0;
  __syncthreads();
  if (OWN % warpSize == 0)
    sum += OWN + 1;
  __syncthreads();
  out[OWN] = sum;
}

// RUN: %{racy} last_writer_wins 0 | FileCheck %s --check-prefix=WRITES
// RUN: %{racy} cleared_while_counting 0 | FileCheck %s --check-prefix=WRITES
// RUN: %{racy} cleared_while_counting 255 | FileCheck %s --check-prefix=WRITES
// WRITES: error: {{.*}} a race at
// WRITES-COUNT-2: writes with
KERNEL(last_writer_wins) {
  __shared__ int chosen;
  if (OWN % 100 == 0)
    chosen = OWN;
  __syncthreads();
  out[OWN] = chosen;
}
KERNEL(cleared_while_counting) {
  __shared__ int count;
  if (OWN == writer)
    count = 0;
  atomicAdd(&count, 1);
  __syncthreads();
  out[OWN] = count;
}

// RUN: %{right} halves_of_wave 0 | not grep race
// RUN: %exits 1 wavefold-verify --offload-arch=gfx1030 %t halves_of_wave 0 | grep "a race at"
KERNEL(halves_of_wave) {
  __shared__ volatile int cells[256];
  cells[OWN] = OWN + 1;
  out[OWN] = cells[OWN ^ 32];
}

// RUN: %{right} one_value 0 | not grep race
KERNEL(one_value) {
  __shared__ volatile int limit, found;
  limit = writer + 9;
  out[OWN] = limit;
  found = 0;
  __syncthreads();
  if (OWN % 100 == 0)
    found = 1;
  __syncthreads();
  out[OWN] += found;
}

// RUN: %{right} bytes_of_one_word 0 | not grep race
KERNEL(bytes_of_one_word) {
  __shared__ volatile char of_wave[8];
  of_wave[OWN / warpSize] = OWN / warpSize;
  out[OWN] = of_wave[OWN / warpSize];
}

// RUN: %{right} last_wave_adds_up 0 | not grep race
KERNEL(last_wave_adds_up) {
  __shared__ int parts[4], done;
  done = 0;
  __syncthreads();
  if (OWN % 64 != 0)
    return;
  parts[OWN / 64] = OWN;
  __threadfence_block();
  if (atomicAdd(&done, 1) == 3) {
    __threadfence_block();
    out[0] = parts[0] + parts[1] + parts[2] + parts[3];
  }
}

// The atomic orders the write before the reads only if the writer happens to come first.
// RUN: %{racy} counter_for_barrier 0 | grep "error: .* a race at"
// RUN: %{racy} counter_for_barrier 255 | grep "error: .* a race at"
KERNEL(counter_for_barrier) {
  __shared__ int base, count;
  base = count = 0;
  __syncthreads();
  if (OWN == writer)
    base = 9;
  __threadfence_block();
  int place = atomicAdd(&count, 1);
  __threadfence_block();
  out[place] = base;
}

// A flag orders what comes before it, and nothing else.
// RUN: %{right} handed_over 0 | not grep race
// RUN: %{right} handed_over 255 | not grep race
// RUN: %{racy} handed_over_early 0 | grep "a race at"
// RUN: %{racy} handed_over_early 255 | grep "a race at"
template <bool IsEarly> KERNEL(hand_over) {
  __shared__ int value, ready;
  value = ready = 0;
  __syncthreads();
  if (OWN == writer) {
    value = 5;
    __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
    __threadfence_block();
    if (IsEarly)
      value = 6;
  }
  if (OWN / warpSize != writer / warpSize) {
    while (!__atomic_load_n(&ready, __ATOMIC_ACQUIRE))
      __builtin_amdgcn_s_sleep(1);
    out[OWN] = value;
  }
}

// RUN: %{right} discarded 0 | grep "warning: .* a race at .* no result was seen to depend on it"
KERNEL(discarded) {
  __shared__ volatile int cells[256];
  cells[OWN] = 0;
  __syncthreads();
  cells[OWN] = OWN + 1;
  int other = cells[255 - OWN];
  out[OWN] = out[256] == 77 ? other : 1;
}

int main(int, char **arguments) {
#define NAMED(name) {#name, name}
  std::map<std::string, void (*)(int *, unsigned)> kernels = {
      NAMED(fence_for_barrier),
      NAMED(reused_too_soon),
      NAMED(lost_update),
      NAMED(last_writer_wins),
      NAMED(cleared_while_counting),
      NAMED(halves_of_wave),
      NAMED(one_value),
      NAMED(bytes_of_one_word),
      NAMED(last_wave_adds_up),
      NAMED(counter_for_barrier),
      NAMED(discarded),
      {"handed_over", hand_over<false>},
      {"handed_over_early", hand_over<true>}};
  int *out = managed<int>(257);
  out[256] = 3;
  for (int round = 0; round < 2; ++round)
    kernels.at(arguments[1])<<<2, 256>>>(out, atoi(arguments[2]));
}
