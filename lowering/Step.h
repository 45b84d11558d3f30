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
  Facts = 1 << 4,
  Late = 1 << 5,
  Final = 1 << 6,
  // Around single passes of the optimiser.
  BeforeSimplifyCFG = 1 << 7,
  AfterSimplifyCFG = 1 << 8,
  BeforeInstCombine = 1 << 9,
  AfterInstCombine = 1 << 10,
  BeforeVoteFolding = 1 << 11,
  // In the code generator, on IR.
  CodeGen = 1 << 12,
  ForGlobalISel = 1 << 13,
  BeforeSelection = 1 << 14,
  // On machine code.
  BeforeCopyFixing = 1 << 15,
  AfterSelection = 1 << 16,
  BeforePeephole = 1 << 17,
  BeforeDppCombine = 1 << 18,
  BeforeSdwaPeephole = 1 << 19,
  AfterSdwaPeephole = 1 << 20,
  BeforeAllocation = 1 << 21,
  SubWords = 1 << 22,
  Fallbacks = 1 << 23,
  AfterAllocation = 1 << 24,
  BeforeShrinking = 1 << 25,
  BeforeWaits = 1 << 26,
  AfterWaits = 1 << 27,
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
