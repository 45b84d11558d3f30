// vote: ballot(opaque(x) != 0) --> ballot(x != 0), in __any and __all. Older device libraries pass
// the operand through volatile assembly, from before LLVM knew that it must not move a ballot.
// Without that, LLVM deletes the loop in which each of HIP's _sync functions goes through the masks.
#include "lowering/RuleContext.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

constexpr StringLiteral VoteAttribute = "wavefold-vote";

// Once these are inlined, nothing else tells their assembly from the user's.
void markVotes(RuleContext &Context) {
  if (!is_contained({"__ockl_wfany_i32", "__ockl_wfall_i32", "__ockl_wfsame_i32"},
                    Context.F.getName()))
    return;
  for (Instruction &I : instructions(Context.F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm()) {
      const auto *Assembly = cast<InlineAsm>(Call->getCalledOperand());
      StringRef Text = StringRef(Assembly->getAsmString()).trim();
      if (StringRef(Assembly->getConstraintString()) == "=v,0" &&
          (Text.empty() || Text.front() == ';'))
        Call->addFnAttr(Attribute::get(Call->getContext(), VoteAttribute));
    }
}

void simplifyVotes(RuleContext &Context) {
  if (Context.F.hasOptNone())
    return;
  for (Instruction &I : make_early_inc_range(instructions(Context.F)))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->hasFnAttr(VoteAttribute)) {
      if (!Context.mayRewrite(I, "voting with a plain ballot"))
        continue;
      I.replaceAllUsesWith(Call->getArgOperand(0));
      I.eraseFromParent();
    }
}

} // namespace wavefold
