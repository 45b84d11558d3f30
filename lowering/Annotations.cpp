#include "lowering/Annotations.h"

#include "lowering/BlockShape.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace wavefold {
namespace {

/// The fields of an entry in llvm.global.annotations.
enum Field { Annotated, Text, File, Line, Arguments };

std::array<unsigned, 3> argumentsOf(const Constant &Entry) {
  std::array<unsigned, 3> Size = {1, 1, 1};
  auto *Values = dyn_cast<GlobalVariable>(Entry.getOperand(Arguments)->stripPointerCasts());
  for (unsigned Dimension = 0; Values && Dimension < 3; ++Dimension)
    if (auto *Value =
            dyn_cast_or_null<ConstantInt>(Values->getInitializer()->getAggregateElement(Dimension)))
      Size[Dimension] = Value->getLimitedValue(MaxBlockThreads + 1);
  return Size;
}

void apply(Function &Kernel, StringRef Name, const Constant &Entry) {
  const Target *GPU = Target::of(Kernel);
  if (!GPU)
    return;
  if (Name == annotation::OffIf && argumentsOf(Entry)[0] == 0)
    return;
  if (Name == annotation::Off || Name == annotation::OffIf)
    return addToDisabled(Kernel, OptionalRules);

  if (Name.consume_front(annotation::Inferred))
    return Kernel.addFnAttr(GuessAttribute, Name);

  Kernel.removeFnAttr(GuessAttribute);
  BlockShape Shape = BlockShape::of(Kernel);
  if (Name == annotation::Block) {
    Shape.Size = argumentsOf(Entry);
    // Under hipRTC, no front end has checked it.
    if (unsigned Threads = Shape.Size[0] * Shape.Size[1] * Shape.Size[2];
        !Threads || Threads > MaxBlockThreads)
      return Kernel.getContext().emitError("wavefold: '" + demangle(Kernel.getName()) +
                                           "' must declare a block of 1 to " +
                                           Twine(MaxBlockThreads) + " threads");
  } else if (Name == annotation::Block1D) {
    Shape.Size[1] = Shape.Size[2] = 1;
  } else if (Name == annotation::BlockWholeWaves) {
    Shape.XMultiple = GPU->waveSize();
  } else {
    return;
  }
  Kernel.addFnAttr(BlockAttribute, Shape.str());
}

} // namespace

bool readAnnotations(Module &M) {
  GlobalVariable *List = M.getGlobalVariable("llvm.global.annotations");
  auto *Entries =
      List && List->hasInitializer() ? dyn_cast<ConstantArray>(List->getInitializer()) : nullptr;
  if (!Entries)
    return false;

  SmallVector<Constant *> Foreign;
  for (Value *Operand : Entries->operands()) {
    auto *Entry = cast<Constant>(Operand);
    StringRef Name;
    if (Entry->getNumOperands() <= Arguments ||
        !getConstantStringInfo(Entry->getOperand(Text), Name) ||
        !Name.starts_with(annotation::Prefix))
      Foreign.push_back(Entry);
    else if (auto *F = dyn_cast<Function>(Entry->getOperand(Annotated)->stripPointerCasts()))
      apply(*F, Name, *Entry);
  }
  if (Foreign.size() == Entries->getNumOperands())
    return false;

  if (!Foreign.empty()) {
    auto *Type = ArrayType::get(Foreign.front()->getType(), Foreign.size());
    auto *Rest = new GlobalVariable(M, Type, List->isConstant(), List->getLinkage(),
                                    ConstantArray::get(Type, Foreign), "", List,
                                    List->getThreadLocalMode(), List->getAddressSpace());
    Rest->setSection(List->getSection());
    Rest->takeName(List);
  }
  List->eraseFromParent();
  return true;
}

} // namespace wavefold
