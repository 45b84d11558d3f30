// One run of a rule or a shield on one function: where it runs, and how it reports.
#pragma once

#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class DebugLoc;
} // namespace llvm

namespace wavefold {
namespace stage {

/// backend-passes/PassOrder.def describes each. They are bits, as a shield may run in several.
enum Stage : unsigned {
  // In the optimiser.
  Start = 1 << 0,
  Link = 1 << 1,
  Inlined = 1 << 2,
  BeforeAttributor = 1 << 3,
  Trees = 1 << 4,
  Facts = 1 << 5,
  Late = 1 << 6,
  Final = 1 << 7,
  Atomics = 1 << 8,
  Barriers = 1 << 9,
  // Around single passes of the optimiser.
  BeforeSimplifyCFG = 1 << 10,
  AfterSimplifyCFG = 1 << 11,
  BeforeInstCombine = 1 << 12,
  AfterInstCombine = 1 << 13,
  BeforeVoteFolding = 1 << 14,
  // In the code generator, on IR.
  CodeGen = 1 << 15,
  ForGlobalISel = 1 << 16,
  BeforeSelection = 1 << 17,
  // On machine code.
  BeforeCopyFixing = 1 << 18,
  AfterSelection = 1 << 19,
  BeforePeephole = 1 << 20,
  BeforeDppCombine = 1 << 21,
  BeforeSdwaPeephole = 1 << 22,
  AfterSdwaPeephole = 1 << 23,
  BeforeAllocation = 1 << 24,
  SubWords = 1 << 25,
  Fallbacks = 1 << 26,
  AfterAllocation = 1 << 27,
  BeforeShrinking = 1 << 28,
  BeforeWaits = 1 << 29,
  AfterWaits = 1 << 30,
};

inline constexpr Stage FirstOnMachineCode = BeforeCopyFixing;

} // namespace stage
using stage::Stage;

struct StepInfo {
  Stage When;
  Rule Id;
  /// What a shield says when it has mended something.
  llvm::StringRef Remark = "";
};

/// What RuleContext and MachineContext share.
class StepContext {
public:
  const Target &GPU;
  const Stage When;

  /// For a change that draws no remark.
  void markChanged() { Changed = true; }
  bool hasChanged() const { return Changed; }

protected:
  StepContext(const StepInfo &Step, const llvm::Function &Owner, const Target &GPU)
      : GPU(GPU), When(Step.When), Step(Step), Owner(Owner) {}

  /// Gives the remark. False, and no remark, if the debug counter skips an optional rule's rewrite.
  bool announce(const llvm::DebugLoc &Where, const llvm::Twine &What);

  const StepInfo Step;
  const llvm::Function &Owner;
  bool Changed = false;
};

} // namespace wavefold
