// The part of lane-shield for calls. A permlane needs another vector instruction between it and a
// v_cmpx, and LLVM does not look for that v_cmpx on the other side of a call.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "lowering/BlockShape.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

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

bool separateFromCmpx(MachineFunction &MF, const Target &GPU) {
  if (!GPU.hasCmpxPermlaneHazard() ||
      !(MF.getFrameInfo().hasCalls() || MF.getFrameInfo().hasTailCall()))
    return false;
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  const MCInstrDesc &Move = Info.get(Toolchain::get().numberOf(Opcode::VectorMove));
  MCRegister First = registerClassNamed("VGPR_32", MF)->getRegister(0);
  bool MayCallPermlane = hasPermlaneOutsideKernels(*MF.getFunction().getParent()), Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (MI.isCall() ? MayCallPermlane && mayFollowCmpx(MI, false)
                      : is(MI, Opcode::Permlane) && mayFollowCmpx(MI, true)) {
        // The hardware drops a v_nop too early for it to count.
        BuildMI(Block, MI, MI.getDebugLoc(), Move, First).addReg(First, RegState::Undef);
        Changed = true;
      }
  return Changed;
}

} // namespace

Pass *createCallHazardPass() { return new MachineRule<Rule::LaneShield, separateFromCmpx>(); }

} // namespace wavefold
