// The part of lane-shield for the user's inline assembly, whose instructions LLVM cannot see. A value
// that came through LDS or memory had its wait states for free; one that a rule computes has not.
#include "backend-passes/Rewritten.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/machine/TaggedAssembly.h"
#include "backend-passes/shields/Shields.h"
#include "backend-passes/shields/WaitStates.h"

using namespace llvm;

namespace wavefold {
namespace {

// From the table of required wait states in the GFX9 guides, after a vector instruction's write.
constexpr unsigned VgprWaitStates = 2, SgprWaitStates = 5;

/// Empty for all but the user's assembly.
std::string userText(const MachineInstr &MI) {
  StringRef Text = assemblyText(MI);
  return Text.starts_with(AssemblyTag) ? "" : Text.trim().lower();
}

bool mentions(StringRef Text, ArrayRef<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
}

/// For an operand of assembly that reads \p Text.
unsigned missingStatesFor(const MachineOperand &Use, StringRef Text, const Target &GPU) {
  const TargetRegisterInfo &Registers = *Use.getParent()->getMF()->getSubtarget().getRegisterInfo();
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
unsigned missingStatesAfterAssembly(const MachineOperand &Use, const Target &GPU) {
  if (!GPU.waitsAfterPartialWrite())
    return 0;
  unsigned Needed = is(*Use.getParent(), Opcode::Permlane) ? VgprWaitStates : 1;
  return missingStatesBefore(Use, Needed,
                             [](const MachineInstr &MI) { return !userText(MI).empty(); });
}

bool padAround(MachineInstr &MI, const Target &GPU) {
  std::string Text = userText(MI);
  if (GPU.hasTranscendentalHazard() && namesTranscendental(Text)) {
    insertWait(*MI.getParent(), std::next(MI.getIterator()), Opcode::WaitForAlu,
               WaitForVectorResults);
    return true;
  }
  if (!GPU.needsWaitStates() || (Text.empty() && !is(MI, Opcode::Vector)))
    return false;
  unsigned Lacking = 0;
  for (const MachineOperand &Use : MI.all_uses())
    if (!Use.isImplicit() && Use.getReg())
      Lacking = std::max(Lacking, Text.empty() ? missingStatesAfterAssembly(Use, GPU)
                                               : missingStatesFor(Use, Text, GPU));
  return addWaitStates(MI, Lacking);
}

/// Assembly of one vector instruction has no waits of its own, so these two cases are wrong for sure.
bool padLoneInstruction(MachineInstr &MI, const Target &GPU) {
  auto IsLone = [](StringRef Text) {
    return Text.starts_with("v_") && Text.find_first_of("\n;") == StringRef::npos;
  };
  std::string Text = userText(MI);
  bool IsDpp = IsLone(Text) && mentions(Text, {"row_", "wave_", "quad_perm"});
  bool ReadsLane =
      GPU.waitsAfterPartialWrite() && isAnyOf(MI, {Opcode::ReadLane, Opcode::ReadFirstLane});
  if (!GPU.needsWaitStates() || (!IsDpp && !ReadsLane))
    return false;
  unsigned Lacking = 0;
  for (const MachineOperand &Use : MI.all_uses())
    if (!Use.isImplicit() && Use.getReg())
      Lacking = std::max(Lacking, missingStatesBefore(Use, IsDpp ? VgprWaitStates : 1,
                                                      [&](const MachineInstr &By) {
                                                        return IsLone(userText(By)) ||
                                                               (IsDpp && is(By, Opcode::Vector));
                                                      }));
  return addWaitStates(MI, Lacking);
}

bool padAssembly(MachineFunction &MF, const Target &GPU) {
  if (!MF.hasInlineAsm())
    return false;
  auto *Pad = isRewritten(MF.getFunction()) ? padAround : padLoneInstruction;
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block.instrs())
      Changed |= Pad(MI, GPU);
  return Changed;
}

} // namespace

Pass *createAssemblyWaitPass() { return new WaitRule<Rule::LaneShield, padAssembly>(); }

} // namespace wavefold
