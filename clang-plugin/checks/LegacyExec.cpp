// __builtin_amdgcn_read_exec()  -->  wavefold::active_mask().bits()
#include "clang-plugin/checks/Checker.h"

using namespace clang;

namespace wavefold {

void checkLegacyExec(Checker &C) {
  C.forEachWritten([&](const Body &In, const Expr &E) {
    StringRef Half = calleeName(E);
    if (!Half.consume_front("__builtin_amdgcn_read_exec"))
      return;
    // low() would tell narrow-mask that a lone half is deliberate. A cast keeps its warning.
    StringRef Text = Half.empty()    ? "wavefold::active_mask().bits()"
                     : Half == "_hi" ? "wavefold::active_mask().high()"
                     : C.HighHalfReads.areRead(In, E)
                         ? "wavefold::active_mask().low()"
                         : "static_cast<unsigned>(wavefold::active_mask())";
    C.report(E.getExprLoc(),
             "read_exec" + Half + " depends on the wave size; use wavefold::active_mask()",
             C.fix().replace(E.getSourceRange(), Text));
  });
}

} // namespace wavefold
