#include "lowering/Step.h"

#include "lowering/Remarks.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DebugCounter.h"

#define DEBUG_TYPE "wavefold"

using namespace llvm;

namespace wavefold {

/// Exported, so that the two modules share one option and one count when Clang loads both.
[[gnu::visibility("default"), gnu::noinline, gnu::weak]] bool takeRewrite(bool OnlyRegisters) {
  // A release build of LLVM has no -debug-only.
  static cl::opt<bool> Prints("wavefold-debug", cl::Hidden, cl::callback([](const bool &IsOn) {
                                DebugFlag = IsOn;
                                setCurrentDebugType(DEBUG_TYPE);
                              }));
  DEBUG_COUNTER(Rewrites, "wavefold-rewrite", "Chooses among the rewrites of optional rules");
  return OnlyRegisters || DebugCounter::shouldExecute(Rewrites);
}

// The options must exist before LLVM reads its command line.
[[maybe_unused]] static const bool HasRegisteredOptions = takeRewrite(/*OnlyRegisters=*/true);

bool StepContext::announce(const DebugLoc &Where, const Twine &What) {
  // What a skipped rewrite has drafted is a change too.
  Changed = true;
  const RuleInfo &Info = infoOf(Step.Id);
  bool IsTaken = Info.Kind != RuleKind::Optional || takeRewrite(/*OnlyRegisters=*/false);
  LLVM_DEBUG(dbgs() << "wavefold: " << (IsTaken ? "" : "skipped: ") << Owner.getName() << ": "
                    << Info.Name << ": " << What << "\n");
  if (IsTaken)
    remarkRewritten(Step.Id, Owner, Where, What);
  return IsTaken;
}

} // namespace wavefold
