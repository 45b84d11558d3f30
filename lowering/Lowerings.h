// The rules that run at every optimisation level. Each is described in its own file.
#pragma once

namespace wavefold {

class RuleContext;

void lowerExecMask(RuleContext &Context);
/// The last step of exec-mask, for the versions of GlobalISel that need it.
void compareForExec(RuleContext &Context);
void lowerWaveId(RuleContext &Context);
void lowerMbcnt(RuleContext &Context);
void insertShapeGuard(RuleContext &Context);

} // namespace wavefold
