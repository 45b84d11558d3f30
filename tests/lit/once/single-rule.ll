; opt refuses to run a rule alone if it could only do nothing.
; RUN: not %opt %mcpu -passes=wavefold-dpp-fold -S %s 2>&1 | FileCheck %s -DRULE=dpp-fold
; RUN: not %opt %mcpu -passes='function(wavefold-sdwa)' -S %s 2>&1 | FileCheck %s -DRULE=sdwa
; RUN: not %opt %mcpu -passes=wavefold-sdwa-shield -S %s 2>&1 | FileCheck %s -DRULE=sdwa-shield
; RUN: not %opt %mcpu -passes=wavefold-shape-guess -S %s 2>&1 | FileCheck %s -DRULE=shape-guess
; CHECK: wavefold: -passes cannot run [[RULE]], which needs the code generator. {{.*}}.so
; CHECK-NOT: {{.}}

; RUN: not %opt %mcpu -passes=wavefold-absent -S %s 2>&1 | grep "unknown pass name 'wavefold-absent'"
; RUN: %opt %mcpu -passes=wavefold-wave-id -S %s | FileCheck %s --check-prefix=RUNS
; RUNS: define
; RUNS-NOT: call {{.*}}wave.id
; RUNS: workitem.id.x

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.wave.id()
  store i32 %id, ptr addrspace(1) %out
  ret void
}
