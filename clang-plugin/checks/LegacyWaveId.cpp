// __builtin_amdgcn_readfirstlane(threadIdx.x / warpSize)  -->  wavefold::wave_id()
#include "clang-plugin/checks/Checker.h"
#include "clang-plugin/shapes/KernelAttributes.h"

using namespace clang;

namespace wavefold {

void checkLegacyWaveId(Checker &C) {
  C.forEachWritten([&](const Body &In, const Expr &E) {
    if (!isCallTo(E, {"__builtin_amdgcn_readfirstlane"}) || cast<CallExpr>(E).getNumArgs() != 1)
      return;
    std::optional<Split> Part =
        C.Meanings.asSplit(C.Meanings.resolve(*cast<CallExpr>(E).getArg(0)));
    if (!Part || Part->IsRemainder || (Part->Width != 32 && Part->Width != 64) ||
        C.Meanings.threadAxis(*Part->Index) != 0u)
      return;

    Fix Remedy = C.fix();
    StringRef Advice = "use wavefold::wave_id()";
    if (!Part->FollowsWaveSize)
      Advice = "use wavefold::wave_id() if the divisor stands for the wave size";
    else if (!In.Function || !declaredShape(*In.Function, C.WaveSize).isOneDimensional())
      Advice = "it equals wavefold::wave_id() in a kernel that declares a 1-D block";
    else
      Remedy.replace(E.getSourceRange(), "static_cast<int>(wavefold::wave_id())");
    C.report(E.getExprLoc(), "this is a wave id, written by hand; " + Advice, Remedy);
  });
}

} // namespace wavefold
