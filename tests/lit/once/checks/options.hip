// DEFINE: %{parse} = %clang -x hip %names %plugin -fsyntax-only %s \
// DEFINE:   -fcaret-diagnostics-max-lines=1
// DEFINE: %{warns} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

// One warning, and none from the host's pass or a wave32 pass.
// RUN: %{parse} --offload-arch=gfx90a --offload-arch=gfx1100 --offload-arch=gfx1201 2>&1 \
// RUN:   | %{warns} --check-prefix=BUG
// RUN: %{parse} --offload-arch=gfx1100 -mwavefrontsize64 2>&1 | %{warns} --check-prefix=BUG
// RUN: %{parse} --offload-arch=gfx900 --offload-arch=gfx90a 2>&1 | grep warning: | count 2
// RUN: %{parse} --offload-arch=gfx900 --offload-arch=gfx90a -fplugin-arg-wavefold-check-gpu=gfx90a \
// RUN:   2>&1 | %{warns} --check-prefix=BUG
// RUN: %{parse} --offload-arch=gfx1100 2>&1 | count 0

// REDEFINE: %{parse} = %clang -x hip --offload-arch=gfx90a %names %plugin -fsyntax-only %s \
// REDEFINE:   -fcaret-diagnostics-max-lines=1
// RUN: %{parse} -w 2>&1 | count 0
// RUN: %{parse} -fplugin-arg-wavefold-disable=narrow-mask 2>&1 | count 0
// RUN: not %{parse} -Werror 2>&1 | %{warns} --check-prefix=ERROR
// RUN: %{parse} -fplugin-arg-wavefold-disable=bugs -fplugin-arg-wavefold-enable=legacy \
// RUN:   -fdiagnostics-parseable-fixits 2>&1 | %{warns} --check-prefix=LEGACY
// RUN: %{parse} -fdiagnostics-parseable-fixits 2>&1 | FileCheck %s --check-prefix=FIXIT

// RUN: %{parse} -fplugin-arg-wavefold-help | FileCheck %s --check-prefix=HELP
// HELP: narrow-mask
// HELP: legacy-exec
// RUN: not %{parse} -fplugin-arg-wavefold-enable=x 2>&1 | grep "there is no check 'x'"
// RUN: not %{parse} -fplugin-arg-wavefold-check-gpu=x 2>&1 | grep "check-gpu takes a GPU"

// DEFINE: %{code} = %clang -x hip --offload-arch=gfx90a --cuda-device-only -fuse-cuid=none -O3 \
// DEFINE:   %names %s
// RUN: %{code} -D__AMDGCN_WAVEFRONT_SIZE=64 -w -o %t.stock
// RUN: %{code} %config -fplugin-arg-wavefold-checks-only -o %t.checked 2>&1 \
// RUN:   | grep wavefold-narrow-mask
// RUN: cmp %t.stock %t.checked
#include "wave-names.h"

KERNEL kernel(u32 *out) {
  // BUG: :[[@LINE+6]]:15: warning: this lane mask is cut {{.*}} [wavefold-narrow-mask]
  // ERROR: :[[@LINE+5]]:15: error: this lane mask is cut
  // FIXIT: fix-it:{{.*}}:{[[@LINE+4]]:3-[[@LINE+4]]:6}:"unsigned long long"
  // LEGACY: :[[@LINE+3]]:15: warning: read_exec depends {{.*}} [wavefold-legacy-exec]
  // LEGACY-DAG: fix-it:{{.*}}:"wavefold::active_mask().bits()"
  // LEGACY-DAG: fix-it:{{.*}}:"#include <wavefold/wave.hpp>\n"
  u32 lanes = __builtin_amdgcn_read_exec();
  *out = __popc(lanes);
}
