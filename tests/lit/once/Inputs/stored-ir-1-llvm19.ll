source_filename = "stored.hip"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@__hip_cuid_ = addrspace(1) global i8 0
@__oclc_ABI_version = weak_odr hidden local_unnamed_addr addrspace(4) constant i32 500
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

define hidden noundef i32 @_Z3sumj(i32 noundef %0) local_unnamed_addr #0 {
  %2 = tail call range(i32 0, 33) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %3 = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %2)
  %4 = icmp ugt i32 %3, 47
  %5 = select i1 %4, i32 0, i32 16
  %6 = add nuw nsw i32 %5, %3
  %7 = shl nuw nsw i32 %6, 2
  %8 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %7, i32 %0)
  %9 = add i32 %8, %0
  %10 = icmp ugt i32 %3, 55
  %11 = select i1 %10, i32 0, i32 8
  %12 = add nuw nsw i32 %11, %3
  %13 = shl nuw nsw i32 %12, 2
  %14 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %13, i32 %9)
  %15 = add i32 %14, %9
  %16 = icmp ugt i32 %3, 59
  %17 = select i1 %16, i32 0, i32 4
  %18 = add nuw nsw i32 %17, %3
  %19 = shl nuw nsw i32 %18, 2
  %20 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %19, i32 %15)
  %21 = add i32 %20, %15
  %22 = icmp ugt i32 %3, 61
  %23 = select i1 %22, i32 0, i32 2
  %24 = add nuw nsw i32 %23, %3
  %25 = shl nuw nsw i32 %24, 2
  %26 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %25, i32 %21)
  %27 = add i32 %26, %21
  %28 = icmp ne i32 %3, 63
  %29 = zext i1 %28 to i32
  %30 = add nuw nsw i32 %3, %29
  %31 = shl nuw nsw i32 %30, 2
  %32 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %31, i32 %27)
  %33 = add i32 %32, %27
  ret i32 %33
}

define protected amdgpu_kernel void @k(ptr addrspace(1) noalias nocapture noundef writeonly %0, ptr addrspace(1) noalias nocapture noundef readnone %1) local_unnamed_addr #1 {
  %3 = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %4 = getelementptr inbounds i8, ptr addrspace(4) %3, i64 12
  %5 = load i32, ptr addrspace(4) %4, align 4, !invariant.load !5
  %6 = xor i32 %5, 65556
  %7 = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %8 = getelementptr inbounds i8, ptr addrspace(4) %7, i64 16
  %9 = load i32, ptr addrspace(4) %8, align 4, !invariant.load !5
  %10 = and i32 %9, 65535
  %11 = xor i32 %10, 1
  %12 = or i32 %6, %11
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %53, label %14, !prof !6

14:                                               ; preds = %2, %53
  %15 = call range(i32 0, 20) i32 @llvm.amdgcn.workitem.id.x()
  %16 = icmp ugt i32 %15, 47
  %17 = select i1 %16, i32 0, i32 16
  %18 = add nuw nsw i32 %17, %15
  %19 = shl nuw nsw i32 %18, 2
  %20 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %19, i32 20)
  %21 = add i32 %20, 20
  %22 = icmp ugt i32 %15, 55
  %23 = select i1 %22, i32 0, i32 8
  %24 = add nuw nsw i32 %23, %15
  %25 = shl nuw nsw i32 %24, 2
  %26 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %25, i32 %21)
  %27 = add i32 %26, %21
  %28 = icmp ugt i32 %15, 59
  %29 = select i1 %28, i32 0, i32 4
  %30 = add nuw nsw i32 %29, %15
  %31 = shl nuw nsw i32 %30, 2
  %32 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %31, i32 %27)
  %33 = add i32 %32, %27
  %34 = icmp ugt i32 %15, 61
  %35 = select i1 %34, i32 0, i32 2
  %36 = add nuw nsw i32 %35, %15
  %37 = shl nuw nsw i32 %36, 2
  %38 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %37, i32 %33)
  %39 = add i32 %38, %33
  %40 = icmp ne i32 %15, 63
  %41 = zext i1 %40 to i32
  %42 = add nuw nsw i32 %15, %41
  %43 = shl nuw nsw i32 %42, 2
  %44 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %43, i32 %39)
  %45 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %46 = shl nuw nsw i32 %15, 2
  %47 = xor i32 %46, 4
  %48 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %47, i32 %45)
  %49 = add i32 %39, %44
  %50 = add i32 %49, %48
  %51 = zext nneg i32 %45 to i64
  %52 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %51
  store i32 %50, ptr addrspace(1) %52, align 4, !tbaa !7
  ret void

53:                                               ; preds = %2
  call void @llvm.trap()
  br label %14
}

declare noundef i32 @llvm.amdgcn.workitem.id.x() #2

declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #3

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #3

declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #4

declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #5

declare void @llvm.trap() #6

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(none) "amdgpu-no-agpr" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="4,10" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: write) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-agpr" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" "wavefold-block"="20,1,1" "wavefold-guarded" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { cold noreturn nounwind memory(inaccessiblemem: write) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!5 = !{}
!6 = !{!"branch_weights", i32 1, i32 1048575}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C++ TBAA"}
