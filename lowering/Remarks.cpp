#include "lowering/Remarks.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace wavefold {

/// A rewrite inside an inlined __shfl is no news about HIP's header, so this picks the innermost
/// inlined frame that lies in the function's own file.
static DiagnosticLocation userLocation(const Function &F, const DebugLoc &Where) {
  const DISubprogram *Own = F.getSubprogram();
  for (const DILocation *Frame = Where.get(); Frame; Frame = Frame->getInlinedAt())
    if (Frame->getLine() && (!Frame->getInlinedAt() || (Own && Frame->getFile() == Own->getFile())))
      return DebugLoc(Frame);
  return Own;
}

template <class Remark>
static void emit(Rule Id, const Function &F, const DebugLoc &Where, const Twine &Text) {
  // Debian's device libraries have such functions, and LLVM cannot read their records back.
  if (!F.hasName())
    return;
  StringRef Name = infoOf(Id).Name;
  OptimizationRemarkEmitter(&F, /*BFI=*/nullptr).emit([&] {
    return Remark("wavefold", Name, userLocation(F, Where), &F.getEntryBlock())
           << (Name + ": " + Text).str();
  });
}

void remarkRewritten(Rule Id, const Function &F, const DebugLoc &Where, const Twine &What) {
  emit<OptimizationRemark>(Id, F, Where, What);
}

void remarkMissed(Rule Id, const Function &F, const DebugLoc &Where, const Twine &Why) {
  emit<OptimizationRemarkMissed>(Id, F, Where, Why);
}

} // namespace wavefold
