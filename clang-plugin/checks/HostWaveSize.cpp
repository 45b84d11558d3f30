// Host code that rests on the __AMDGCN_WAVEFRONT_SIZE which the plugin supplies there.
#include "clang-plugin/checks/Checker.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "clang-plugin/source/WaveSizeMacro.h"

using namespace clang;

namespace wavefold {

/// Whether the user's own text gave \p S the supplied value. HIP's warpSize is HIP's affair.
static bool isSuppliedValue(const Stmt &S, const SourceManager &Sources) {
  SourceLocation Where = S.getBeginLoc();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return isSuppliedOnDemand(Name->getDecl()->getLocation(), Sources);
  return isa<IntegerLiteral>(S) && Where.isMacroID() && !Sources.isInSystemHeader(Where) &&
         isSuppliedOnDemand(Where, Sources);
}

void checkHostWaveSize(Checker &C) {
  if (C.Context.getLangOpts().CUDAIsDevice)
    return;
  const SourceManager &Sources = C.Context.getSourceManager();
  constexpr StringRef Advice = " on the host, whatever the GPU; host code must read "
                               "hipDeviceProp_t::warpSize";
  for (auto [Where, IsDefined] : C.Macros.hostWaveSizeTests()) {
    auto Holds = [&, Where = Where](const Body &In) {
      if (!In.runsOnGpu())
        return false;
      CharSourceRange Range = Sources.getExpansionRange(In.Function->getSourceRange());
      return Sources.isPointWithin(Where, Range.getBegin(), Range.getEnd());
    };
    if (llvm::none_of(C.Index.bodies(), Holds))
      C.report(Where, "this condition takes " + WaveSizeMacro + " for " + (IsDefined ? "64" : "0") +
                          Advice);
  }

  C.forEachWritten([&](const Body &In, const Expr &E) {
    if (!In.Function || In.runsOnGpu() || !isa<DeclRefExpr, IntegerLiteral>(E))
      return;
    // A local variable has had its warning where it was set.
    const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(E));
    if ((!Variable || !Variable->isLocalVarDeclOrParm()) &&
        restsOn(&E, [&](const Stmt &S) { return isSuppliedValue(S, Sources); }))
      C.report(Sources.getFileLoc(E.getBeginLoc()),
               "this comes from " + WaveSizeMacro + ", which is 64" + Advice);
  });
}

} // namespace wavefold
