#include "lowering/RuleContext.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace wavefold {

SmallVector<IntrinsicInst *> RuleContext::callsOf(ArrayRef<Intrinsic::ID> Ids) const {
  SmallVector<IntrinsicInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I); Call && is_contained(Ids, Call->getIntrinsicID()))
      Calls.push_back(Call);
  return Calls;
}

bool RuleContext::usesWholeWaveMode() const {
  return !callsOf({Intrinsic::amdgcn_strict_wwm, Intrinsic::amdgcn_wwm, Intrinsic::amdgcn_wqm,
                   Intrinsic::amdgcn_strict_wqm})
              .empty();
}

StringRef registerName(const IntrinsicInst &Access) {
  auto *Node = cast<MDNode>(cast<MetadataAsValue>(Access.getArgOperand(0))->getMetadata());
  auto *Name = Node->getNumOperands() ? dyn_cast<MDString>(Node->getOperand(0)) : nullptr;
  return Name ? Name->getString() : "";
}

bool RuleContext::mayWriteExec() const {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::write_register)
      return registerName(cast<IntrinsicInst>(I)).starts_with("exec");
    const auto *Assembly = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    return Assembly && StringRef(Assembly->getAsmString()).contains("exec");
  });
}

unsigned RuleContext::maxThreads() const {
  unsigned Threads = Shape.threads();
  if (!Threads && isKernel(F))
    Threads = launchBound(F);
  return Threads ? Threads : MaxBlockThreads;
}

void RuleContext::replace(Instruction &Old, Value *New) {
  assert(Old.getFunction() == &F && "a rule rewrites only its own function");
  assert(New != &Old && New->getType() == Old.getType() && "not a replacement for this value");
  Old.replaceAllUsesWith(New);
  eraseIfUnused(&Old);
  Changed = true;
}

void RuleContext::eraseIfUnused(Value *I) { MaybeUnused.emplace_back(I); }

bool runRule(const StepInfo &Step, RuleFunction Run, Function &F, const Target &GPU,
             FunctionAnalysisManager *Analyses) {
  TimeTraceScope Timer("wavefold", infoOf(Step.Id).Name);
  RuleContext Context(Step, F, GPU, Analyses);
#ifndef NDEBUG
  unsigned InstructionsBefore = F.getInstructionCount();
#endif
  Run(Context);
  for (Value *Old : Context.MaybeUnused)
    if (Old)
      RecursivelyDeleteTriviallyDeadInstructions(Old);
  bool IsTouched = Context.Changed || !Context.MaybeUnused.empty();
  assert((IsTouched || F.getInstructionCount() == InstructionsBefore) &&
         "the rule made a change and did not report it");
  assert(!(IsTouched && verifyFunction(F, &errs())) && "the rule left invalid IR");
  if (Analyses && IsTouched)
    Analyses->invalidate(F, PreservedAnalyses::none());
  return Context.Changed;
}

} // namespace wavefold
