// The host gets __AMDGCN_WAVEFRONT_SIZE only where the program would not build without it.
// UNSUPPORTED: llvm19, llvm20, llvm21
// DEFINE: %{host} = %clang -x hip --cuda-host-only -nogpuinc -fuse-cuid=none -I%S/../Inputs -O1 \
// DEFINE:   -S -emit-llvm -o - -Wall -Werror %s
// DEFINE: %{hip7} = %{host} -isystem %S/Inputs/hip7
// DEFINE: %{hip6} = %{host} -isystem %S/Inputs/hip6 -include hip/amd_detail/warp.h
// RUN: rm -rf %t && mkdir %t && cd %t

// RUN: %{hip7} > stock.ll && grep "ret i32 32" stock.ll
// RUN: %{hip7} %plugin 2>&1 | diff - stock.ll
// RUN: %{hip7} %config 2>&1 | diff - stock.ll
// RUN: %{hip7} %config -fplugin-arg-wavefold-checks-only 2>&1 | diff - stock.ll
// RUN: %{hip7} %config -save-temps | grep "ret i32 32"

// RUN: %{hip6} %config 2>&1 | FileCheck %s --check-prefix=HIP6 --implicit-check-not=warning:
// RUN: %{hip6} %config -save-temps | grep "ret i32 64"

// RUN: %{hip7} %config -DVALUE 2>&1 | FileCheck %s --check-prefix=VALUE --implicit-check-not=warning:
// RUN: %{hip7} %config -DVALUE -fplugin-arg-wavefold-disable=host-wave-size 2>&1 | not grep warning:
// RUN: %{hip7} %config -DVALUE -D__AMDGCN_WAVEFRONT_SIZE=32 2>&1 | not grep "warning:\|ret i32 128"

// DEFINE: %{with} = %{hip7} %config -include condition.h 2>&1
// RUN: printf '#if __AMDGCN_WAVEFRONT_SIZE == 64\n#else\n#endif\n' > condition.h
// RUN: %{with} | FileCheck %s --check-prefix=ZERO
// ZERO: condition.h:1:2: warning: this condition takes __AMDGCN_WAVEFRONT_SIZE for 0 on the host
// ZERO: ret i32 32

// RUN: printf '#ifndef __AMDGCN_WAVEFRONT_SIZE\n#error\n#endif\n' > condition.h
// RUN: %{with} | FileCheck %s --check-prefix=NEEDED
// RUN: printf '#if __AMDGCN_WAVEFRONT_SIZE == 64\r\n#else\r\n#  error\r\n#endif\r\n' > condition.h
// RUN: %{with} | FileCheck %s --check-prefix=NEEDED
// RUN: printf '#if __AMDGCN_WAVEFRONT_SIZE == 64\n#elif __AMDGCN_WAVEFRONT_SIZE == 32\n#endif\n' > condition.h
// RUN: %{with} | FileCheck %s --check-prefix=NEEDED
// NEEDED: condition.h:1:2: warning: this condition takes __AMDGCN_WAVEFRONT_SIZE for 64 on the host
// NEEDED: ret i32 64

// RUN: printf '#ifdef __HIP_DEVICE_COMPILE__\n#ifndef __AMDGCN_WAVEFRONT_SIZE\n#error\n#endif\n#endif\n' > condition.h
// RUN: %{with} | diff - stock.ll
// RUN: printf '#if defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != 32\n#error\n#endif\n' > condition.h
// RUN: %{with} | diff - stock.ll

// RUN: printf '#ifndef __AMDGCN_WAVEFRONT_SIZE\n#error\n#endif\nint lanes() { return __AMDGCN_WAVEFRONT_SIZE; }' > main.hip
// RUN: %clang --cuda-host-only -nogpuinc -S -emit-llvm -o - %plugin main.hip | grep "ret i32 64"
#include "bare.h"

// HIP6: host-wave-size.hip:[[@LINE+2]]:2: warning: this condition takes {{.*}} for 64 on the host
// HIP6: host-wave-size.hip:[[@LINE+8]]:{{.*}} warning: this comes from __AMDGCN_WAVEFRONT_SIZE
#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define LANES __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX9__)
#define LANES 64
#else
#define LANES 32
#endif
extern "C" int host_lanes() { return LANES; }
// HIP6: ret i32 64

#ifdef VALUE
constexpr int lanes = __AMDGCN_WAVEFRONT_SIZE, threads = 2 * lanes;
KERNEL on_device(u32 *out) {
#if __AMDGCN_WAVEFRONT_SIZE == 64
  *out = 1;
#endif
  *out += threads + __AMDGCN_WAVEFRONT_SIZE__;
}
// VALUE: host-wave-size.hip:[[@LINE+2]]:{{.*}} warning: this comes from {{.*}} [wavefold-host-wave-size]
// VALUE: ret i32 128
extern "C" int host_threads() { return threads; }
#endif
