#include "lowering/CalleeFacts.h"

#include "lowering/BlockShape.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace wavefold {

static void forEachCallee(Function &Caller, function_ref<void(Function &)> Visit) {
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction(); Callee && !Callee->isDeclaration())
        Visit(*Callee);
}

static bool hasOnlyVisibleCallers(const Function &F) {
  return F.hasLocalLinkage() && !isKernel(F) &&
         !F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false, /*IgnoreAssumeLikeCalls=*/false);
}

static bool propagateShapes(ArrayRef<Function *> Functions) {
  MapVector<Function *, BlockShape> Shapes;
  SmallPtrSet<Function *, 32> Roots;
  SmallVector<Function *> Pending;
  for (Function *F : Functions)
    if (!hasOnlyVisibleCallers(*F)) {
      Shapes[F] = isKernel(*F) ? BlockShape::of(*F) : BlockShape();
      Roots.insert(F);
      Pending.push_back(F);
    }
  // A function comes back only when it loses a fact, and it has few to lose.
  while (!Pending.empty()) {
    Function *Caller = Pending.pop_back_val();
    BlockShape Incoming = Shapes[Caller];
    forEachCallee(*Caller, [&](Function &Callee) {
      if (Roots.contains(&Callee))
        return;
      auto [Entry, IsNew] = Shapes.insert({&Callee, Incoming});
      BlockShape Common = Entry->second.commonWith(Incoming);
      if (IsNew || Common.str() != Entry->second.str())
        Pending.push_back(&Callee);
      Entry->second = Common;
    });
  }

  bool Changed = false;
  for (auto &[F, Shape] : Shapes)
    if (!isKernel(*F) && Shape.str() != BlockShape::of(*F).str()) {
      F->addFnAttr(BlockAttribute, Shape.str());
      Changed = true;
    }
  return Changed;
}

static bool propagateOptOut(ArrayRef<Function *> Functions) {
  auto IsOff = [](const Function *F) { return listsAsDisabled(*F, OptionalRules); };
  auto Pending = to_vector(make_filter_range(Functions, IsOff));
  bool Changed = false;
  while (!Pending.empty())
    forEachCallee(*Pending.pop_back_val(), [&](Function &Callee) {
      if (IsOff(&Callee))
        return;
      addToDisabled(Callee, OptionalRules);
      Pending.push_back(&Callee);
      Changed = true;
    });
  return Changed;
}

bool propagateToCallees(Module &M) {
  if (none_of(M, [](const Function &F) { return Target::of(F); }))
    return false;
  auto Functions = to_vector(make_pointer_range(M));
  bool Changed = propagateShapes(Functions);
  return propagateOptOut(Functions) || Changed;
}

} // namespace wavefold
