// Code under __WAVEFOLD__ stands in for a rule that changes a value.
// DEFINE: %{flags} = -nogpuinc -nogpulib -std=c++17 -w -I%root -I%root/headers
// RUN: rm -rf %t && mkdir -p "%/t/it's <é>" && cp %s "%/t/it's <é>/k.hip" && cd %t

// RUN: wavefold-report --run -j1 "it's <é>/k.hip" --json=same.json --html=same.html --all \
// RUN:   -- %{flags} --offload-arch=gfx942,gfx1201 2> log | FileCheck %s --check-prefix=SAME
// RUN: FileCheck %s --check-prefix=LOG < log
// LOG: wavefold-report: [1/2] finished it's <é>/k.hip for gfx942
// LOG: wavefold-report: [2/2] finished it's <é>/k.hip for gfx1201
#include "tests/support/MiniHip.h"

INLINE u32 swapped(u32 x) { return __shfl_xor(x, 1); }

#if !defined(DIFFERS) && !defined(OPEN) && !defined(FLOATS)
// SAME-LABEL: kernel plain in
// SAME: gfx942 same: 14 launches wrote the same
// SAME-NEXT: reached 1 of 1 rewritten instructions
// SAME-NEXT: executed vector {{[0-9]+ -> [0-9]+}} (-{{.*}}%), scalar {{.*}}, LDS {{[0-9]+}} -> 0 (-100.0%), memory
// SAME-SAME: barriers 0, latency {{[0-9]+ -> [0-9]+}} (-{{.*}}), issue
// SAME: gfx1201 same: 14 launches
KERNEL(plain) { out[threadIdx.x] = swapped(in[threadIdx.x]); }

// Any other block would trap in wavefold's build.
// SAME-LABEL: kernel shaped in
// SAME: gfx942 same: 14 launches
KERNEL(shaped, WAVEFOLD_BLOCK(48, 2)) { out[threadIdx.x] = swapped(in[threadIdx.y] + threadIdx.x); }

enum Mode { Add = 700, Multiply = 900 };
struct Node {
  const Node *next;
  const u32 *const *rows;
};
struct Job {
  bool twice;
  Mode mode;
  Node first;
  u32 *out;
};
__device__ const u32 *table;
__device__ u32 results[1024];

// SAME-LABEL: kernel nested(Job) in
// SAME: gfx942 same: {{1[0-4]}} launches
__global__ void nested(Job job) {
  if (job.mode != Add && job.mode != Multiply)
    __builtin_trap();
  u32 sum = table[threadIdx.x];
  for (const Node *at = &job.first; at; at = at->next)
    sum += at->rows[threadIdx.x][3];
  job.out[threadIdx.x] = swapped(sum) << job.twice;
}

// SAME-LABEL: kernel into_variable in
// SAME: gfx942 same: 14 launches
KERNEL(into_variable) { results[threadIdx.x] = swapped(in[threadIdx.x]); }

// SAME-LABEL: kernel calls in
// SAME: gfx942 same: 14 launches
static __device__ __attribute__((noinline)) u32 callee(u32 x) { return swapped(x); }
KERNEL(calls) { out[threadIdx.x] = callee(in[threadIdx.x]); }

// SAME-LABEL: kernel out_of_reach in
// SAME: gfx942 same: 14 launches
// SAME-NEXT: reached 0 of {{[1-9]}}
KERNEL(out_of_reach) {
  out[threadIdx.x] = 1;
  if (in[0] == 0x12345678)
    ((volatile u32 *)out)[threadIdx.x] = __shfl(in[threadIdx.x], 3);
}

// SAME-LABEL: kernel silent in
// SAME: gfx942 not run: no launch wrote anything
KERNEL(silent) {
  if (swapped(in[threadIdx.x]) == 0x12345678)
    out[0] = 1;
}

// SAME-LABEL: kernel traps in
// SAME: gfx942 not run: stock's build faults: the kernel trapped
KERNEL(traps) {
  out[threadIdx.x] = swapped(in[threadIdx.x]);
  __builtin_trap();
}

// What lies behind the last constant differs between the builds.
// SAME-LABEL: kernel past_constants in
// SAME: gfx942 not run: stock's build faults
__attribute__((constant)) u32 few[4];
KERNEL(past_constants) {
  const u32 *start = few;
  asm("" : "+v"(start));
  out[threadIdx.x] = swapped(start[32]);
}

// SAME-LABEL: kernel endless in
// SAME: gfx942 not run: stock's build runs past the step limit
KERNEL(endless, __launch_bounds__(1)) {
  for (u32 x = in [threadIdx.x];; x = swapped(x) + 1)
    *(volatile u32 *)out = x;
}

// SAME-LABEL: kernel unknown in
// SAME: gfx942 not run: the executor cannot run stock's build: unknown instruction: 's_ttracedata
KERNEL(unknown) {
  asm volatile("s_ttracedata");
  out[threadIdx.x] = swapped(in[threadIdx.x]);
}

KERNEL(unchanged) { out[0] = 1; }

// SAME-LABEL: runs of changed kernels
// SAME-NEXT: target same differs not run rewritten code reached executed vector
// SAME-NEXT: gfx942 6 0 5

// RUN: FileCheck %s --check-prefix=JSON < same.json
// JSON: "name": "plain"
// JSON: "run": {
// JSON-NEXT: "full_waves": {
// JSON: "latency_cycles":
// JSON: "launches": 14
// JSON: "stock": {
// JSON-NEXT: "barriers": 0
// JSON-NEXT: "cost":
// JSON: "verdict": "same"
// JSON: "name": "unchanged"
// JSON: "reason": "the code is the same in both builds"
// JSON: "verdict": "not run"

// RUN: FileCheck %s --check-prefix=HTML < same.html
// HTML: Runs of changed kernels
// HTML: <td>gfx942<td>6<td>0<td>5
// HTML: <td>same<tr hidden>{{.*}}<p>same: 14 launches{{.*}}<p>executed vector

// The same seed gives the same report, whatever the number of threads, and another seed does not.
// RUN: wavefold-report --run -j 2 "it's <é>/k.hip" --json=- -- %{flags} \
// RUN:   --offload-arch=gfx942,gfx1201 | diff - same.json
// RUN: wavefold-report --run --seed=2 "it's <é>/k.hip" --json=- -- %{flags} \
// RUN:   --offload-arch=gfx942,gfx1201 | not diff - same.json > /dev/null
// RUN: not wavefold-report --seed=2 %s 2>&1 | grep "seed needs --run"
#endif

#ifdef __WAVEFOLD__
constexpr u32 changed = 1;
#else
constexpr u32 changed = 0;
#endif

#ifdef DIFFERS
// RUN: not wavefold-report --run "it's <é>/k.hip" --json=differs.json --html=differs.html \
// RUN:   -- %{flags} -DDIFFERS -fgpu-rdc --offload-arch=gfx942 | FileCheck %s --check-prefix=DIFFERS
// RUN: grep -F "it&apos;s &lt;é&gt;/k.hip" differs.html

// DIFFERS-LABEL: kernel always in
// DIFFERS: gfx942 differs: launch 1 (grid 2,1,1, block 256,1,1, every integer argument 256,
// DIFFERS-SAME: 1 value differs, at byte 20 of argument 1 'out': stock 0x
// DIFFERS-NEXT: rules that fired: {{.*}}shuffle
// DIFFERS-NEXT: to repeat it: {{.*}}wavefold-report --run --seed=1 --kernel=always
KERNEL(always) { out[threadIdx.x] = swapped(in[threadIdx.x]) + (changed && threadIdx.x == 5); }
// RUN: python3 -c "import json; print(json.load(open('differs.json'))['functions'][0]['run']['repeat'])" \
// RUN:   > repeat.sh
// RUN: not sh repeat.sh | FileCheck %s --check-prefix=REPEAT --implicit-check-not="kernel in_"
// REPEAT: differs: launch 1 {{.*}} at byte 20 of

// DIFFERS-LABEL: kernel in_partial_wave in
// DIFFERS: differs: launch {{.*}} block 100,1,1
KERNEL(in_partial_wave) { out[threadIdx.x] = changed ? 64 : __popcll(__ballot(1)); }

// DIFFERS-LABEL: kernel in_second_row in
// DIFFERS: differs: launch {{.*}} block 64,16,1
KERNEL(in_second_row) { out[threadIdx.y] = changed ? 0 : threadIdx.y; }

// DIFFERS-LABEL: kernel in_edge_value in
// DIFFERS: differs: launch {{.*}} edge values
KERNEL(in_edge_value) { out[threadIdx.x] = changed && in[threadIdx.x] == 0x80000000; }

// DIFFERS-LABEL: kernel in_variable(float) in
// DIFFERS: differs: {{.*}} of the variable 'total': stock 0x{{[0-9a-f]+}} ({{[0-9]\.[0-9]+}})
__device__ float total;
__global__ void in_variable(float x) { total = x + changed; }

// DIFFERS-LABEL: kernel in_what_is_written in
// DIFFERS: differs: {{.*}} of argument 1
KERNEL(in_what_is_written) {
  if (changed)
    out[threadIdx.x] = 1000;
}

// DIFFERS-LABEL: kernel in_ending in
// DIFFERS: differs: {{.*}} only wavefold's build stops: the kernel trapped
KERNEL(in_ending) {
  if (changed)
    __builtin_trap();
}

// DIFFERS-LABEL: kernel incomplete in
// DIFFERS: not run: it uses 'elsewhere(unsigned int)', which another file defines
__device__ u32 elsewhere(u32);
KERNEL(incomplete) { out[threadIdx.x] = elsewhere(swapped(in[threadIdx.x])); }
#endif

#ifdef OPEN
// RUN: wavefold-report --run %s -- %{flags} -DOPEN --offload-arch=gfx942 \
// RUN:   | FileCheck %s --check-prefix=OPEN

// OPEN-LABEL: kernel unset in
// OPEN: left open: an unset variable
KERNEL(unset) {
  u32 x;
  if (threadIdx.x == 0)
    x = in[0] + 1;
  asm volatile("" : "+v"(x));
  out[threadIdx.x] = threadIdx.x == 0 ? x : x ^ changed;
}

// OPEN-LABEL: kernel unset_shared in
// OPEN: not run: the builds differ in what the source leaves open; left open: shared memory that
KERNEL(unset_shared) {
  static volatile __shared__ u32 words[1025];
  out[threadIdx.x] = words[threadIdx.x + changed];
}

// OPEN-LABEL: kernel inactive in
// OPEN: same: {{.*}} left open: a shuffle from an inactive lane
KERNEL(inactive) {
  u32 source = in[0] % 2 + 62, flat = threadIdx.x + blockDim.x * threadIdx.y;
  u32 x = __shfl(in[flat], source);
  out[flat] = changed && !(__ballot(1) >> source & 1) ? 7 : x;
}

// OPEN-LABEL: kernel matrix in
// OPEN: same: {{.*}} left open: a matrix product with inactive lanes
KERNEL(matrix) {
  using Four = float __attribute__((ext_vector_type(4)));
  u32 flat = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  float a;
  // Only the lanes that the block lacks keep this.
  asm volatile("s_or_saveexec_b64 vcc, -1\n v_mov_b32 %0, %1\n s_mov_b64 exec, vcc\n"
               "v_mov_b32 %0, 1.0\n s_nop 2"
               : "=v"(a)
               : "n"(changed ? 0x40000000 : 0)
               : "vcc", "scc");
  out[flat] = as<u32>(float(__builtin_amdgcn_mfma_f32_16x16x4f32(a, a, Four{}, 0, 0, 0)[0]));
}

// OPEN-LABEL: kernel racing in
// OPEN: left open: a race between waves
KERNEL(racing, WAVEFOLD_BLOCK(128)) { out[0] = threadIdx.x / 64 ^ changed; }

// OPEN-LABEL: kernel sign_of_nan(float*) in
// OPEN: left open: the bits of a NaN
__global__ void sign_of_nan(float *out) { *out = as<float>(0x7fc00000 | changed << 31); }
#endif

#ifdef FLOATS
// RUN: not wavefold-report --run %s -- %{flags} -DFLOATS --offload-arch=gfx942 | grep "differs: "
// RUN: wavefold-report --run %s -- %{flags} -DFLOATS --offload-arch=gfx942 -ffast-math \
// RUN:   | grep "floats that the flags allow to be reordered"
__global__ void last_bit(float *out, float x) { *out = as<float>(as<u32>(x) ^ changed); }
#endif
