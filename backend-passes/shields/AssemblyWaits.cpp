// The part of lane-shield for the user's inline assembly, whose instructions LLVM cannot see. A value
// that came through LDS or memory had its wait states for free; one that a rule computes has not.
#include "backend-passes/Rewritten.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/machine/TaggedAssembly.h"
#include "backend-passes/shields/Shields.h"

using namespace llvm;

namespace wavefold {
namespace {

// From the table of required wait states in the GFX9 guides, after a vector instruction's write.
constexpr unsigned VgprWaitStates = 2, SgprWaitStates = 5;
/// s_waitcnt_depctr va_vdst(0)
constexpr unsigned WaitForVectorResults = 0x0fff;

/// Empty for all but the user's assembly.
std::string userText(const MachineInstr &MI) {
  StringRef Text = assemblyText(MI);
  return Text.starts_with(AssemblyTag) ? "" : Text.trim().lower();
}

bool mentions(StringRef Text, ArrayRef<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
}

class WaitStateCounter {
public:
  WaitStateCounter(MachineFunction &MF, const Target &GPU)
      : GPU(GPU), Info(*MF.getSubtarget().getInstrInfo()),
        Registers(*MF.getSubtarget().getRegisterInfo()) {}

  bool pad(MachineInstr &MI) const {
    std::string Text = userText(MI);
    if (GPU.hasTranscendentalHazard() &&
        mentions(Text, {"v_exp", "v_log", "v_rcp", "v_rsq", "v_sqrt", "v_sin", "v_cos"})) {
      insert(*MI.getParent(), std::next(MI.getIterator()), Opcode::WaitForAlu,
             WaitForVectorResults);
      return true;
    }
    if (!GPU.needsWaitStates() || (Text.empty() && !is(MI, Opcode::Vector)))
      return false;
    unsigned Lacking = 0;
    for (const MachineOperand &Use : MI.all_uses())
      if (!Use.isImplicit() && Use.getReg())
        Lacking = std::max(Lacking, Text.empty() ? missingStatesAfterAssembly(Use)
                                                 : missingStatesFor(Use, Text));
    if (Lacking)
      insert(*MI.getParent(), getBundleStart(MI.getIterator()), Opcode::Nop, Lacking - 1);
    return Lacking;
  }

private:
  using Position = MachineBasicBlock::const_reverse_instr_iterator;
  using IsWriter = function_ref<bool(const MachineInstr &)>;

  void insert(MachineBasicBlock &Block, MachineBasicBlock::instr_iterator Before, Opcode Wait,
              unsigned Operand) const {
    BuildMI(Block, Before, DebugLoc(), Info.get(Toolchain::get().numberOf(Wait))).addImm(Operand);
  }

  /// How many of \p Needed wait states some path lacks since a writer of \p Value.
  unsigned missingStatesSince(const MachineBasicBlock &Block, Position From, Register Value,
                              unsigned Needed, IsWriter Counts, unsigned Depth = 0) const {
    for (const MachineInstr &MI : make_range(From, Block.instr_rend())) {
      if (MI.modifiesRegister(Value, &Registers) && Counts(MI))
        return Needed;
      if (!MI.isMetaInstruction() && !MI.isInlineAsm() && !MI.isBundle())
        Needed -=
            std::min<unsigned>(Needed, is(MI, Opcode::Nop) ? MI.getOperand(0).getImm() + 1 : 1);
      if (!Needed)
        return 0;
    }
    if (Depth == SgprWaitStates)
      return Needed;
    unsigned Most = 0;
    for (const MachineBasicBlock *Earlier : Block.predecessors())
      Most = std::max(Most, missingStatesSince(*Earlier, Earlier->instr_rbegin(), Value, Needed,
                                               Counts, Depth + 1));
    return Most;
  }

  unsigned missingStatesBefore(const MachineOperand &Use, unsigned Needed, IsWriter Counts) const {
    const MachineInstr &MI = *Use.getParent();
    return missingStatesSince(*MI.getParent(), std::next(MI.getReverseIterator()), Use.getReg(),
                              Needed, Counts);
  }

  /// For an operand of assembly that reads \p Text.
  unsigned missingStatesFor(const MachineOperand &Use, StringRef Text) const {
    bool IsScalar = !Registers.isDivergentRegClass(Registers.getMinimalPhysRegClass(Use.getReg()));
    bool ReadsEarly = mentions(Text, {"dpp", "row_", "wave_", "quad_perm", "lane", "mfma"});
    return missingStatesBefore(Use, IsScalar ? SgprWaitStates : VgprWaitStates,
                               [&](const MachineInstr &MI) {
                                 if (IsScalar || ReadsEarly)
                                   return is(MI, Opcode::Vector) || !userText(MI).empty();
                                 return GPU.waitsAfterPartialWrite() && is(MI, Opcode::SubWord);
                               });
  }

  /// For an operand of a vector instruction. Before gfx942 only DPP waits, and LLVM sees to that.
  unsigned missingStatesAfterAssembly(const MachineOperand &Use) const {
    if (!GPU.waitsAfterPartialWrite())
      return 0;
    unsigned Needed = is(*Use.getParent(), Opcode::Permlane) ? VgprWaitStates : 1;
    return missingStatesBefore(Use, Needed,
                               [](const MachineInstr &MI) { return !userText(MI).empty(); });
  }

  const Target &GPU;
  const TargetInstrInfo &Info;
  const TargetRegisterInfo &Registers;
};

bool padAssembly(MachineFunction &MF, const Target &GPU) {
  if (!MF.hasInlineAsm() || !isRewritten(MF.getFunction()))
    return false;
  WaitStateCounter Waits(MF, GPU);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block.instrs())
      Changed |= Waits.pad(MI);
  return Changed;
}

} // namespace

Pass *createAssemblyWaitPass() { return new MachineRule<Rule::LaneShield, padAssembly>(); }

} // namespace wavefold
