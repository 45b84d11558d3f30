// Programs with several processes or threads, and kernels that never end.
// RUN: %build-hip -g --offload-arch=gfx90a %s -o %t -DVALUE=0 -pthread
// RUN: %build-hip --offload-arch=gfx90a %s -o %t.other -DVALUE=1 -pthread
#include "Inputs/require.h"

#include <atomic>
#include <csignal>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__global__ void first_with_a_longer_name(int *out) { *out = VALUE; }
__global__ void second(int *out) { *out = 1; }

// RUN: %exits 0 wavefold-verify --against=%t %t workers | grep "no difference in 3 launches"
// RUN: %exits 1 wavefold-verify --against=%t.other %t workers | grep "differ in 1 of 3 launches"
void workers(int *out) {
  second<<<1, 1>>>(out);
  for (auto kernel : {first_with_a_longer_name, second}) {
    if (!fork())
      kernel<<<1, 1>>>(out), exit(0);
    wait(nullptr);
  }
}

// RUN: %exits 0 wavefold-verify %t orphan 0 | grep "no fault in 1 launch"
// RUN: %exits 1 wavefold-verify --against=%t.other %t orphan 0 | grep "differ in 1 of 1"
// RUN: %exits 1 wavefold-verify %t orphan 3 | grep "of the program exited with status 3"
void orphan(int *out, int status) {
  pid_t parent = getpid();
  if (fork())
    return;
  while (getppid() == parent)
    usleep(1000);
  first_with_a_longer_name<<<1, 1>>>(out);
  exit(status);
}

__global__ void busy(int *out, int turns) {
  out[threadIdx.x] = 0;
  asm volatile("" ::: "memory");
  for (int turn = 0; turn < turns; ++turn)
    out[threadIdx.x] = out[threadIdx.x] * 3 / 4 + turn;
}

// The host counts in a word beside those that the kernel writes.
// RUN: %exits 0 wavefold-verify --against=%t.other %t beside
void beside(int *out) {
  volatile int &count = out[64];
  std::atomic<bool> is_done = false;
  int counted = 0;
  std::thread counter([&] {
    for (; !is_done; ++counted)
      count = count + 1;
  });
  for (int round = 0; round < 20; ++round)
    busy<<<1, 64>>>(out, 2000);
  is_done = true;
  counter.join();
  REQUIRE(count == counted);
}

// RUN: %exits 1 wavefold-verify %t endless | FileCheck %s
// CHECK: warning: launch 1, of 'endless(unsigned int volatile*)': block 0,0,0 has executed 20 million instructions, and may never end
// CHECK-NEXT: processes.hip
// CHECK: error: 'endless(unsigned int volatile*)' was still running when its process ended
// CHECK: no launch ended
__global__ void endless(volatile unsigned *thousands) {
  for (unsigned count = 0;; *thousands = ++count)
#pragma unroll
    for (int step = 0; step < 1000; ++step)
      asm volatile("s_nop 0");
}

int main(int, char **arguments) {
  std::string what = arguments[1];
  int *out = managed<int>(128);
  if (what == "workers")
    workers(out);
  if (what == "orphan")
    orphan(out, atoi(arguments[2]));
  if (what == "beside")
    beside(out);
  if (volatile unsigned *count = managed<unsigned>(1); what == "endless") {
    std::thread watcher([=] {
      while (*count < 22'000)
        usleep(1000);
      raise(SIGTERM);
    });
    endless<<<1, 1>>>(count);
  }
}
