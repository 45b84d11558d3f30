// Which code a GPU runs, and what it says of itself. No HIP headers know all these targets.
// DEFINE: %{build} = %clang %hip-cfg -x hip -nogpuinc -nogpulib -w -O2 %s -lamdhip64
// RUN: %{build} --offload-arch=gfx1201 -mwavefrontsize64 -o %t
// RUN: %exits 0 wavefold-verify %t | FileCheck %s -DSIZE=32 -DTALL=9
// CHECK: waves of [[SIZE]], one block gives 0, a tall grid gives [[TALL]]

// RUN: %{build} --offload-arch=gfx10-3-generic -mcode-object-version=6 -o %t
// RUN: %exits 0 wavefold-verify --max-blocks=1 %t | FileCheck %s -DSIZE=32 -DTALL=0
// RUN: %exits 0 wavefold-verify --max-blocks=1 --offload-arch=gfx1035 %t | grep "that for gfx1035"
// RUN: %exits 2 wavefold-verify --offload-arch=gfx1010 %t | grep "no code for gfx1010"

// RUN: %{build} --offload-arch=gfx90a:sramecc+:xnack- -o %t
// RUN: %exits 0 wavefold-verify --max-blocks=1 --offload-arch=gfx90a:xnack- %t | FileCheck %s -DSIZE=64 -DTALL=0
// RUN: %exits 2 wavefold-verify --offload-arch=gfx90a:sramecc- %t | grep "no code for gfx90a:sramecc-"
struct dim3 {
  unsigned x, y, z;
};
extern "C" int printf(const char *, ...), hipDeviceGetAttribute(int *, int, int),
    hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__attribute__((global)) void nothing() {}

int main() {
  constexpr int warp_size = 87;
  int size = 0;
  hipDeviceGetAttribute(&size, warp_size, 0);
  auto launch = [](unsigned rows) {
    return hipLaunchKernel(reinterpret_cast<const void *>(nothing), {1, rows, 1}, {1, 1, 1},
                           nullptr, 0, nullptr);
  };
  printf("waves of %d, one block gives %d, a tall grid gives %d\n", size, launch(1), launch(65537));
}
