source_filename = "stored.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

define hidden noundef i32 @_Z3sumj(i32 noundef %0) local_unnamed_addr #0 {
  %2 = tail call range(i32 0, 33) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %3 = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %2)
  %4 = xor i32 %3, 63
  %5 = icmp samesign ult i32 %4, 16
  %6 = select i1 %5, i32 0, i32 16
  %7 = add nuw nsw i32 %6, %3
  %8 = shl nuw nsw i32 %7, 2
  %9 = tail call i32 asm "", "=v,0"(i32 %0) #7
  %10 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %8, i32 %9)
  %11 = add i32 %10, %0
  %12 = icmp samesign ult i32 %4, 8
  %13 = select i1 %12, i32 0, i32 8
  %14 = add nuw nsw i32 %13, %3
  %15 = shl nuw nsw i32 %14, 2
  %16 = tail call i32 asm "", "=v,0"(i32 %11) #7
  %17 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %15, i32 %16)
  %18 = add i32 %17, %11
  %19 = icmp samesign ult i32 %4, 4
  %20 = select i1 %19, i32 0, i32 4
  %21 = add nuw nsw i32 %20, %3
  %22 = shl nuw nsw i32 %21, 2
  %23 = tail call i32 asm "", "=v,0"(i32 %18) #7
  %24 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %22, i32 %23)
  %25 = add i32 %24, %18
  %26 = icmp samesign ult i32 %4, 2
  %27 = select i1 %26, i32 0, i32 2
  %28 = add nuw nsw i32 %27, %3
  %29 = shl nuw nsw i32 %28, 2
  %30 = tail call i32 asm "", "=v,0"(i32 %25) #7
  %31 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %29, i32 %30)
  %32 = add i32 %31, %25
  %33 = icmp ne i32 %3, 63
  %34 = zext i1 %33 to i32
  %35 = add nuw nsw i32 %3, %34
  %36 = shl nuw nsw i32 %35, 2
  %37 = tail call i32 asm "", "=v,0"(i32 %32) #7
  %38 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %36, i32 %37)
  %39 = add i32 %38, %32
  ret i32 %39
}

define protected amdgpu_kernel void @k(ptr addrspace(1) noalias noundef writeonly captures(none) %0, ptr addrspace(1) noalias noundef readnone captures(none) %1) local_unnamed_addr #1 {
  %3 = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %4 = getelementptr inbounds i8, ptr addrspace(4) %3, i64 12
  %5 = load i32, ptr addrspace(4) %4, align 4, !invariant.load !9
  %6 = xor i32 %5, 65556
  %7 = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %8 = getelementptr inbounds i8, ptr addrspace(4) %7, i64 16
  %9 = load i32, ptr addrspace(4) %8, align 4, !invariant.load !9
  %10 = and i32 %9, 65535
  %11 = xor i32 %10, 1
  %12 = or i32 %6, %11
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %60, label %14, !prof !10

14:                                               ; preds = %2, %60
  %15 = call range(i32 0, 20) i32 @llvm.amdgcn.workitem.id.x()
  %16 = xor i32 %15, 63
  %17 = icmp samesign ult i32 %16, 16
  %18 = select i1 %17, i32 0, i32 16
  %19 = add nuw nsw i32 %18, %15
  %20 = shl nuw nsw i32 %19, 2
  %21 = tail call i32 asm "", "=v,0"(i32 20) #7
  %22 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %20, i32 %21)
  %23 = add i32 %22, 20
  %24 = icmp samesign ult i32 %16, 8
  %25 = select i1 %24, i32 0, i32 8
  %26 = add nuw nsw i32 %25, %15
  %27 = shl nuw nsw i32 %26, 2
  %28 = tail call i32 asm "", "=v,0"(i32 %23) #7
  %29 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %27, i32 %28)
  %30 = add i32 %29, %23
  %31 = icmp samesign ult i32 %16, 4
  %32 = select i1 %31, i32 0, i32 4
  %33 = add nuw nsw i32 %32, %15
  %34 = shl nuw nsw i32 %33, 2
  %35 = tail call i32 asm "", "=v,0"(i32 %30) #7
  %36 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %34, i32 %35)
  %37 = add i32 %36, %30
  %38 = icmp samesign ult i32 %16, 2
  %39 = select i1 %38, i32 0, i32 2
  %40 = add nuw nsw i32 %39, %15
  %41 = shl nuw nsw i32 %40, 2
  %42 = tail call i32 asm "", "=v,0"(i32 %37) #7
  %43 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %41, i32 %42)
  %44 = add i32 %43, %37
  %45 = icmp ne i32 %15, 63
  %46 = zext i1 %45 to i32
  %47 = add nuw nsw i32 %15, %46
  %48 = shl nuw nsw i32 %47, 2
  %49 = tail call i32 asm "", "=v,0"(i32 %44) #7
  %50 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %48, i32 %49)
  %51 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %52 = shl nuw nsw i32 %15, 2
  %53 = xor i32 %52, 4
  %54 = tail call i32 asm "", "=v,0"(i32 %51) #7
  %55 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %53, i32 range(i32 0, 1024) %54)
  %56 = add i32 %44, %50
  %57 = add i32 %56, %55
  %58 = zext nneg i32 %51 to i64
  %59 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %58
  store i32 %57, ptr addrspace(1) %59, align 4, !tbaa !5
  ret void

60:                                               ; preds = %2
  call void @llvm.trap()
  br label %14
}

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #3

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #3

declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #4

declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #5

declare void @llvm.trap() #6

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(none) "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress norecurse nounwind willreturn memory(argmem: write) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" "wavefold-block"="20,1,1" "wavefold-guarded" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #7 = { nounwind willreturn memory(none) "wavefold-hidden" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C++ TBAA"}
!9 = !{}
!10 = !{!"branch_weights", i32 1, i32 1048575}
