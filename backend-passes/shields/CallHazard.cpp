// The shield for calls. A permlane needs another vector instruction between it and a
// v_cmpx, and LLVM does not look for that v_cmpx on the other side of a call.
#include "backend-passes/machine/MachineContext.h"
#include "lowering/BlockShape.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Whether the last vector instruction before \p Start may be a v_cmpx. With \p OnlyInCallee, one in
/// this function or its caller does not count.
bool mayFollowCmpx(const MachineInstr &Start, bool OnlyInCallee) {
  using Position = MachineBasicBlock::const_reverse_instr_iterator;
  SmallVector<std::pair<const MachineBasicBlock *, Position>> Pending = {
      {Start.getParent(), std::next(Start.getReverseIterator())}};
  SmallPtrSet<const MachineBasicBlock *, 8> Seen;
  while (!Pending.empty()) {
    auto [Block, From] = Pending.pop_back_val();
    Position Last = std::find_if(From, Block->instr_rend(), [](const MachineInstr &MI) {
      return MI.isCall() || (is(MI, Opcode::Vector) && !MI.isMetaInstruction());
    });
    if (Last != Block->instr_rend()) {
      if (Last->isCall() || (!OnlyInCallee && is(*Last, Opcode::CompareToExec)))
        return true;
      continue;
    }
    if (Block->isEntryBlock() && !OnlyInCallee && !isKernel(Block->getParent()->getFunction()))
      return true;
    for (const MachineBasicBlock *Earlier : Block->predecessors())
      if (Seen.insert(Earlier).second)
        Pending.emplace_back(Earlier, Earlier->instr_rbegin());
  }
  return false;
}

bool hasPermlaneOutsideKernels(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getName().starts_with("llvm.amdgcn.permlane") && any_of(F.users(), [](const User *U) {
             return !isKernel(*cast<Instruction>(U)->getFunction());
           });
  });
}

} // namespace

void separateFromCmpx(MachineContext &Context) {
  const MachineFrameInfo &Frame = Context.MF.getFrameInfo();
  if (!Context.GPU.hasCmpxPermlaneHazard() || !(Frame.hasCalls() || Frame.hasTailCall()))
    return;
  MCRegister First = Context.registerClass("VGPR_32")->getRegister(0);
  bool MayCallPermlane = hasPermlaneOutsideKernels(*Context.MF.getFunction().getParent());
  Context.mendEach([&](MachineInstr &MI) {
    if (!(MI.isCall() ? MayCallPermlane : is(MI, Opcode::Permlane)) ||
        !mayFollowCmpx(MI, /*OnlyInCallee=*/!MI.isCall()))
      return false;
    // The hardware drops a v_nop too early for it to count.
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), Context.form(Opcode::VectorMove), First)
        .addReg(First, RegState::Undef);
    return true;
  });
}

} // namespace wavefold
