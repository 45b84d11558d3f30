// The part of lane-shield for GFX12's SGPRs. Once a vector instruction has read a pair of them, a
// later write to it may go unseen by the next reader, unless s_wait_alu stands between the two.
#include "backend-passes/Faults.h"
#include "backend-passes/Rewritten.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "lowering/BlockShape.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <bitset>

using namespace llvm;

namespace wavefold {
namespace {

/// The pairs s[0:1] to s[104:105], and vcc.
constexpr unsigned PairCount = 54;
using Pairs = std::bitset<PairCount>;

/// Operands of s_wait_alu, in which a field of zeros waits: sa_sdst, and va_sdst with va_vcc.
constexpr unsigned WaitForNothing = 0xffff, WaitForScalarWrites = 0xfffe,
                   WaitForVectorWrites = 0xf1fd;

/// The pairs that \p MI, or the bundle that it heads, writes or reads.
Pairs pairsOf(const MachineInstr &MI, bool Written) {
  const TargetRegisterInfo &Registers = *MI.getMF()->getSubtarget().getRegisterInfo();
  Pairs Found;
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isReg() || !Operand.getReg() || Operand.isDef() != Written)
      continue;
    for (MCPhysReg Part : Registers.subregs_inclusive(Operand.getReg())) {
      StringRef Name = Registers.getName(Part);
      if (unsigned Number; Name.consume_front("SGPR") && !Name.getAsInteger(10, Number))
        Found.set(Number / 2);
      else if (Name.starts_with("VCC"))
        Found.set(PairCount - 1);
    }
  }
  return Found;
}

bool isVector(const MachineInstr &MI) { return is(MI, Opcode::Vector) || MI.isInlineAsm(); }

Pairs everReadByVector(const MachineFunction &MF) {
  Pairs Read;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block.instrs())
      Read |= MI.isCall() ? ~Pairs() : isVector(MI) ? pairsOf(MI, false) : Pairs();
  // A caller may have read any.
  return isKernel(MF.getFunction()) ? Read : ~Pairs();
}

bool waitForSgprWrites(MachineFunction &MF, const Target &GPU) {
  if (!hasFault(Fault::SgprHazard) || !GPU.hasSgprReadHazard() || !isRewritten(MF.getFunction()))
    return false;
  const MCInstrDesc &WaitForAlu =
      MF.getSubtarget().getInstrInfo()->get(Toolchain::get().numberOf(Opcode::WaitForAlu));
  const Pairs Watched = everReadByVector(MF);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF) {
    Pairs ByScalar, ByVector;
    auto WaitBefore = [&](MachineBasicBlock::iterator At, Pairs ScalarReads, Pairs VectorReads) {
      unsigned Wait = WaitForNothing;
      if ((ByScalar & (ScalarReads | VectorReads)).any())
        Wait &= WaitForScalarWrites, ByScalar.reset();
      if ((ByVector & VectorReads).any())
        Wait &= WaitForVectorWrites, ByVector.reset();
      if (Wait != WaitForNothing)
        BuildMI(Block, At, DebugLoc(), WaitForAlu).addImm(Wait);
      Changed |= Wait != WaitForNothing;
    };
    // Nothing is pending where a block ends, so each can be taken alone.
    MachineBasicBlock::iterator End = Block.getFirstTerminator();
    for (MachineInstr &MI : make_range(Block.begin(), End)) {
      if (MI.isMetaInstruction() || (MI.mayLoadOrStore() && !MI.isCall() && !MI.isInlineAsm()))
        continue;
      Pairs Reads = MI.isCall() ? ~Pairs() : pairsOf(MI, false);
      WaitBefore(MI, Reads, isVector(MI) || MI.isCall() ? Reads : Pairs());
      (is(MI, Opcode::Vector) ? ByVector : ByScalar) |= pairsOf(MI, true) & Watched;
    }
    WaitBefore(End, ~Pairs(), ~Pairs());
  }
  return Changed;
}

} // namespace

Pass *createSgprHazardPass() { return new MachineRule<Rule::LaneShield, waitForSgprWrites>(); }

} // namespace wavefold
