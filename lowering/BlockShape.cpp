#include "lowering/BlockShape.h"
#include "lowering/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace wavefold {

bool isKernel(const Function &F) { return F.getCallingConv() == CallingConv::AMDGPU_KERNEL; }

std::optional<BlockShape> BlockShape::required(const Function &F) {
  const MDNode *Sizes = F.getMetadata("reqd_work_group_size");
  if (!Sizes || Sizes->getNumOperands() != 3)
    return std::nullopt;
  BlockShape Shape;
  for (auto [Size, Operand] : zip(Shape.Size, Sizes->operands())) {
    auto *Constant = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!Constant || Constant->getValue().ugt(MaxBlockThreads))
      return std::nullopt;
    Size = Constant->getZExtValue();
  }
  Shape.MayBePartial = !compat::hasUniformBlocks(F);
  if (Shape.threads() > MaxBlockThreads)
    return std::nullopt;
  return Shape;
}

BlockShape BlockShape::of(const Function &F) {
  std::optional<BlockShape> Stated = parse(F.getFnAttribute(BlockAttribute).getValueAsString());
  if (!isKernel(F))
    return Stated.value_or(BlockShape());
  // OpenCL lets one kernel call another, which then runs in the caller's blocks.
  if (any_of(F.uses(), [](const Use &U) {
        const auto *Call = dyn_cast<CallBase>(U.getUser());
        return Call && Call->isCallee(&U);
      }))
    return {};
  BlockShape Shape = Stated ? *Stated : required(F).value_or(BlockShape());
  Shape.MayBePartial = !compat::hasUniformBlocks(F);
  return Shape;
}

std::optional<BlockShape> BlockShape::parse(StringRef Text) {
  BlockShape Shape;
  Shape.MayBePartial = Text.consume_back(",partial");
  SmallVector<StringRef, 3> Fields;
  Text.split(Fields, ',');
  if (Fields.size() != 3)
    return std::nullopt;
  if (Fields[0].consume_back("n")) {
    if (!to_integer(Fields[0], Shape.XMultiple, 10) || !isPowerOf2_32(Shape.XMultiple) ||
        Shape.XMultiple > MaxBlockThreads)
      return std::nullopt;
    Fields[0] = "?";
  }
  for (auto [Size, Field] : zip(Shape.Size, Fields))
    if (Field != "?" && (!to_integer(Field, Size, 10) || Size == 0 || Size > MaxBlockThreads))
      return std::nullopt;
  if (Shape.threads() > MaxBlockThreads)
    return std::nullopt;
  return Shape;
}

std::string BlockShape::str() const {
  auto Field = [](unsigned Size) { return Size ? utostr(Size) : "?"; };
  std::string X = !Size[0] && XMultiple > 1 ? utostr(XMultiple) + "n" : Field(Size[0]);
  return X + "," + Field(Size[1]) + "," + Field(Size[2]) + (MayBePartial ? ",partial" : "");
}

BlockShape BlockShape::commonWith(const BlockShape &Other) const {
  BlockShape Common;
  for (auto [Result, Ours, Theirs] : zip(Common.Size, Size, Other.Size))
    Result = Ours == Theirs ? Ours : Unknown;
  Common.XMultiple = std::min(xAlignment(), Other.xAlignment());
  Common.MayBePartial = MayBePartial || Other.MayBePartial;
  return Common;
}

unsigned BlockShape::idLimit(unsigned Dimension) const {
  return Size[Dimension] ? Size[Dimension] : MaxBlockThreads;
}

unsigned launchBound(const Function &Kernel) {
  unsigned Threads = BlockShape::Unknown;
  StringRef Range = Kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  Range.split(',').second.getAsInteger(10, Threads);
  return Threads;
}

} // namespace wavefold
