// Shields for the user's inline assembly, whose instructions LLVM cannot see. A value
// that came through LDS or memory had its wait states for free; one that a rule computes has not.
#include "backend-passes/common/Rewritten.h"
#include "backend-passes/shields/WaitStates.h"
#include "isa/InstructionKind.h"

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

/// Assembly of one vector instruction has no waits of its own. Only that is padded in a function
/// that no rule has rewritten.
bool isLone(StringRef Text) {
  return Text.starts_with("v_") && Text.find_first_of("\n;") == StringRef::npos;
}

/// \p Missing gives the wait states that one operand lacks.
bool padFor(MachineInstr &MI, const MachineContext &Context,
            function_ref<unsigned(const MachineOperand &)> Missing) {
  unsigned Lacking = 0;
  for (const MachineOperand &Use : MI.all_uses())
    if (!Use.isImplicit() && Use.getReg())
      Lacking = std::max(Lacking, Missing(Use));
  return addWaitStates(MI, Lacking, Context);
}

void mendAroundAssembly(MachineContext &Context, function_ref<bool(MachineInstr &)> Mend) {
  if (Context.MF.hasInlineAsm())
    for (MachineBasicBlock &Block : Context.MF)
      for (MachineInstr &MI : Block.instrs())
        if (Mend(MI))
          Context.mended(MI);
}

} // namespace

void padBeforeAssembly(MachineContext &Context) {
  bool PadsAll = isRewritten(Context.MF.getFunction());
  mendAroundAssembly(Context, [&](MachineInstr &MI) {
    std::string Text = userText(MI);
    bool IsDpp = mentions(Text, {"row_", "wave_", "quad_perm"});
    if (!Context.GPU.needsWaitStates() || Text.empty() || !(PadsAll || (IsDpp && isLone(Text))))
      return false;
    return padFor(MI, Context, [&](const MachineOperand &Use) {
      bool IsScalar = PadsAll && !Context.isVector(Use.getReg());
      bool ReadsEarly = IsScalar || IsDpp || mentions(Text, {"dpp", "lane", "mfma"});
      return missingStatesBefore(
          Use, IsScalar ? SgprWaitStates : VgprWaitStates, [&](const MachineInstr &By) {
            if (ReadsEarly)
              return is(By, Opcode::Vector) ||
                     (PadsAll ? !userText(By).empty() : isLone(userText(By)));
            return Context.GPU.waitsAfterPartialWrite() && is(By, Opcode::SubWord);
          });
    });
  });
}

void padAfterAssembly(MachineContext &Context) {
  bool PadsAll = isRewritten(Context.MF.getFunction());
  mendAroundAssembly(Context, [&](MachineInstr &MI) {
    if (PadsAll && Context.GPU.hasTranscendentalHazard() &&
        assembly::namesTranscendental(userText(MI))) {
      addAluWait(*MI.getParent(), std::next(MI.getIterator()), Context);
      return true;
    }
    // Before gfx942 only DPP waits, and LLVM sees to that.
    if (!Context.GPU.waitsAfterPartialWrite() ||
        !(PadsAll ? is(MI, Opcode::Vector)
                  : isAnyOf(MI, {Opcode::ReadLane, Opcode::ReadFirstLane})))
      return false;
    return padFor(MI, Context, [&](const MachineOperand &Use) {
      return missingStatesBefore(Use, is(MI, Opcode::Permlane) ? VgprWaitStates : 1,
                                 [&](const MachineInstr &By) {
                                   return PadsAll ? !userText(By).empty() : isLone(userText(By));
                                 });
    });
  });
}

} // namespace wavefold
