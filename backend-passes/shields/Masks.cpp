// Shields for what LLVM does with lane masks and with exec.
#include "backend-passes/machine/MachineContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace wavefold {

/// The hardware extends the 32-bit literal of s_mov_b64 with zeros, so a mask such as -32 would lose
/// its upper lanes. The pseudo instruction takes any constant.
void widenMaskLiterals(MachineContext &Context) {
  constexpr int64_t LowestInlineConstant = -16;
  Context.mendEach([&](MachineInstr &MI) {
    if (!MI.isMoveImmediate() || !is(MI, Opcode::MaskMove) || !MI.getOperand(1).isImm())
      return false;
    int64_t Mask = MI.getOperand(1).getImm();
    if (isUInt<32>(Mask) || (Mask >= LowestInlineConstant && Mask < 0))
      return false;
    MI.setDesc(Context.form(Opcode::AnyMaskMove));
    return true;
  });
}

/// The peephole optimiser merges a copied mask with an equal one, and keeps the copy's kill flag.
void clearKillsOfCopiedConstants(MachineContext &Context) {
  if (none_of(instructions(Context.MF.getFunction()), [](Instruction &I) {
        return PatternMatch::match(&I,
                                   PatternMatch::m_Intrinsic<Intrinsic::amdgcn_inverse_ballot>());
      }))
    return;
  Context.mendEach([&](MachineInstr &MI) {
    const MachineInstr *Source = MI.isCopy() ? Context.definitionOf(MI.getOperand(1)) : nullptr;
    if (!Source || !Source->isMoveImmediate() || !MI.getOperand(0).getReg().isVirtual())
      return false;
    Context.Registers.clearKillFlags(MI.getOperand(0).getReg());
    Context.Registers.clearKillFlags(MI.getOperand(1).getReg());
    return true;
  });
}

/// LLVM takes any vector instruction for a compare, which leaves inactive lanes' bits clear. A loop
/// that exits on a mask from v_readfirstlane would then switch those lanes on.
void hideMasksOfLoopExits(MachineContext &Context) {
  // The first stage stands in where the second does not run.
  if (Context.When == Stage::AfterSelection &&
      Context.MF.getTarget().getOptLevel() != CodeGenOptLevel::None)
    return;
  Context.mendEach([&](MachineInstr &MI) {
    const MachineInstr *Mask =
        is(MI, Opcode::LoopExit) ? Context.definitionOf(MI.getOperand(1)) : nullptr;
    if (!Mask || !isAnyOf(*Mask, {Opcode::ReadLane, Opcode::ReadFirstLane}))
      return false;
    Context.copyBefore(MI.getOperand(1));
    return true;
  });
}

/// Whether what \p Copy gives comes back to its block through a phi.
static bool returnsThroughPhi(const MachineInstr &Copy, const MachineRegisterInfo &Registers) {
  // Each register comes with whether a phi lies behind it.
  SmallSetVector<std::pair<Register, unsigned>, 8> Reached;
  Reached.insert({Copy.getOperand(0).getReg(), false});
  for (unsigned Next = 0; Next < Reached.size(); ++Next) {
    auto [Value, IsMerged] = Reached[Next];
    if (!Value.isVirtual())
      continue;
    for (const MachineOperand &Use : Registers.use_nodbg_operands(Value)) {
      const MachineInstr &User = *Use.getParent();
      // A phi becomes a copy in its own block, and one in each block before.
      if (((IsMerged || User.isPHI()) && User.getParent() == Copy.getParent()) ||
          (IsMerged && User.isPHI() &&
           User.getOperand(Use.getOperandNo() + 1).getMBB() == Copy.getParent()))
        return true;
      if (User.isPHI() || User.isCopy())
        Reached.insert({User.getOperand(0).getReg(), IsMerged || User.isPHI()});
    }
  }
  return false;
}

/// LLVM renames a copy of exec whose one reader is in its block to exec, even if a phi gives that
/// register other values too. It leaves a move alone.
void moveExecForPhis(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    if (!MI.isFullCopy() || !Context.isExec(MI.getOperand(1).getReg()) ||
        !returnsThroughPhi(MI, Context.Registers))
      return false;
    Register Result = MI.getOperand(0).getReg();
    bool IsWide = Context.widthOf(MI.getOperand(0)) == 64;
    MI.setDesc(Context.form(Context.isVector(Result)
                                ? (IsWide ? Opcode::VectorMove64 : Opcode::VectorMove)
                                : (IsWide ? Opcode::MaskMove : Opcode::ScalarMove)));
    // gfx90a's phis may be of a class that takes in AGPRs, which a move cannot write.
    if (StringRef Name =
            Context.RegisterInfo.getRegClassName(Context.Registers.getRegClass(Result));
        Name.consume_front("AV_"))
      Context.Registers.setRegClass(
          Result, Context.registerClass(IsWide ? ("VReg_" + Name).str() : "VGPR_32"));
    while (MI.getNumOperands() > 2)
      MI.removeOperand(MI.getNumOperands() - 1);
    MI.addImplicitDefUseOperands(Context.MF);
    return true;
  });
}

} // namespace wavefold
