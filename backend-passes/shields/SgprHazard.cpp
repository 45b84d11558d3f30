// The shield for GFX12's SGPRs. Once a vector instruction has read a pair of them, a
// later write to it may go unseen by the next reader, unless s_wait_alu stands between the two.
#include "backend-passes/shields/WaitStates.h"
#include "lowering/BlockShape.h"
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

struct PendingWrites {
  /// The pairs that a vector instruction has read, and those of them that were written since a wait.
  Pairs Watched, ByScalar, ByVector;

  /// Whether that added anything.
  bool join(const PendingWrites &Other) {
    PendingWrites Old = *this;
    Watched |= Other.Watched, ByScalar |= Other.ByScalar, ByVector |= Other.ByVector;
    return Watched != Old.Watched || ByScalar != Old.ByScalar || ByVector != Old.ByVector;
  }

  /// Gives the wait that \p MI needs.
  unsigned issue(const MachineInstr &MI) {
    // Nothing is pending across a call, but the other side may have read any pair.
    bool Leaves = MI.isCall() || (MI.isReturn() && !isKernel(MI.getMF()->getFunction()));
    if (!Leaves && (MI.isMetaInstruction() || (MI.mayLoadOrStore() && !MI.isInlineAsm())))
      return WaitForNothing;
    Pairs Reads = Leaves ? ~Pairs() : pairsOf(MI, false);
    Pairs VectorReads = Leaves || isVector(MI) ? Reads : Pairs();
    unsigned Wait = WaitForNothing;
    if ((ByScalar & Reads).any())
      Wait &= WaitForScalarWrites, ByScalar.reset();
    if ((ByVector & VectorReads).any())
      Wait &= WaitForVectorWrites, ByVector.reset();
    Watched |= VectorReads;
    if (!Leaves)
      (is(MI, Opcode::Vector) ? ByVector : ByScalar) |= pairsOf(MI, true) & Watched;
    return Wait;
  }
};

} // namespace

void waitForSgprWrites(MachineContext &Context) {
  if (!Context.GPU.hasSgprReadHazard())
    return;
  MachineFunction &MF = Context.MF;
  std::vector<PendingWrites> AtStart(MF.getNumBlockIDs());
  if (!isKernel(MF.getFunction()))
    AtStart[MF.front().getNumber()].Watched.set();
  DenseMap<const MachineInstr *, unsigned> Waits;
  for (bool Grew = true; std::exchange(Grew, false);)
    for (MachineBasicBlock &Block : MF) {
      PendingWrites Now = AtStart[Block.getNumber()];
      for (MachineInstr &MI : Block)
        Waits[&MI] = Now.issue(MI);
      for (MachineBasicBlock *Next : Block.successors())
        Grew |= AtStart[Next->getNumber()].join(Now);
    }
  Context.mendEach([&](MachineInstr &MI) {
    unsigned Wait = Waits.lookup(&MI);
    if (Wait != WaitForNothing)
      addAluWait(*MI.getParent(),
                 MI.isTerminator() ? MI.getParent()->getFirstInstrTerminator() : MI.getIterator(),
                 Context, Wait);
    return Wait != WaitForNothing;
  });
}

} // namespace wavefold
