#include "lowering/RuntimeCompile.h"

#include "lowering/BlockShape.h"
#include "lowering/Rule.h"
#include "lowering/RuleOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace wavefold {

bool readRecordedOptions(Module &M) {
  GlobalVariable *Record = M.getNamedGlobal("llvm.cmdline");
  const auto *Text = Record ? dyn_cast<ConstantDataArray>(Record->getInitializer()) : nullptr;
  std::string Line = Text ? Text->getRawDataValues().str() : "";
  SmallVector<StringRef> Words(split(Line, '\0'));
  if (!is_contained(Words, "-plugin-arg-wavefoldrtc"))
    return false;
  // They hold the names of temporary files, which would make each code object differ.
  for (GlobalVariable *Embedded : {Record, M.getNamedGlobal("llvm.embedded.module")}) {
    if (!Embedded)
      continue;
    removeFromUsedLists(M, [&](Constant *Used) { return Used == Embedded; });
    Embedded->removeDeadConstantUsers();
    Embedded->eraseFromParent();
  }

  RuleOptions Chosen;
  for (auto [Flag, Value] : zip(Words, drop_begin(Words)))
    if (Flag == "-plugin-arg-wavefold")
      if (Error Problem = Chosen.take(Value))
        M.getContext().emitError("wavefold: " + toString(std::move(Problem)) +
                                 ". The checks and their options are not available in hipRTC");
  std::vector<std::string> Attributes = Chosen.attributes();
  if (is_contained(Words, "-fgpu-rdc"))
    Attributes.push_back(LinkTimeAttribute.str());
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (StringRef Each : Attributes)
      F.addFnAttr(Each.split('=').first, Each.split('=').second);
    if (Chosen.InferShapes && !Chosen.ChecksOnly && isKernel(F))
      F.addFnAttr(GuessAttribute, "");
  }
  return true;
}

} // namespace wavefold
