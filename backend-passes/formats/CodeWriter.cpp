#include "backend-passes/formats/CodeWriter.h"

#include "lowering/OpaqueCopy.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace wavefold {

Value *CodeWriter::once(std::tuple<Kinds, Value *, unsigned, int> Key,
                        function_ref<Value *()> Write) {
  Value *&Known = Written[Key];
  return Known ? Known : Known = Write();
}

Value *CodeWriter::shifted(const CodeField &Code, int Shift) {
  return once({Shifted, Code.Source, Code.Word, Shift}, [&]() -> Value * {
    if (Shift)
      return Shift > 0 ? CreateLShr(shifted(Code, 0), Shift) : CreateShl(shifted(Code, 0), -Shift);
    // One poison element must not spoil the others of its word.
    Value *All = Code.Source;
    if (!isGuaranteedNotToBeUndefOrPoison(All))
      All = CreateFreeze(All);
    unsigned Bits = All->getType()->getPrimitiveSizeInBits(), Count = divideCeil(Bits, 32);
    if (Bits % 32)
      All = CreateZExt(CreateBitCast(All, getIntNTy(Bits)), getIntNTy(32 * Count));
    return Count == 1
               ? CreateBitCast(All, getInt32Ty())
               : CreateExtractElement(CreateBitCast(All, FixedVectorType::get(getInt32Ty(), Count)),
                                      Code.Word);
  });
}

CodeWriter::Place CodeWriter::byteOf(const CodeField &Code, bool AtTop) {
  if (unsigned End = Code.offset() + Width; AtTop)
    return {shifted(Code, -int(-End % 8)), (End - 1) / 8};
  int Shift = Code.offset() % 8;
  Value *Word = once({Cleaned, Code.Source, Code.Word, Shift}, [&] {
    Value *Bytes = shifted(Code, Shift);
    if (Width < 8)
      Bytes = CreateAnd(Bytes, maskTrailingOnes<uint32_t>(Width) * EachByte);
    return Flip ? CreateXor(Bytes, Flip * EachByte) : Bytes;
  });
  return {Word, Code.offset() / 8};
}

bool CodeWriter::areHalvesOfWord(const CodeField &Low, const CodeField &High) {
  return Low.Source == High.Source && Low.Word == High.Word && Low.offset() + 16 == High.offset();
}

Value *CodeWriter::perm(Value *High, Value *Low, uint32_t Selector) {
  return CreateIntrinsic(getInt32Ty(), Intrinsic::amdgcn_perm, {High, Low, getInt32(Selector)});
}

Value *CodeWriter::opaque(Value *Word) {
  return once({Hidden, Word, 0, 0}, [&] { return opaqueCopy(Word, &*GetInsertPoint()); });
}

Value *CodeWriter::pairOf(Value *Low, Value *High) {
  return CreateInsertElement(
      CreateInsertElement(FixedVectorType::get(Low->getType(), 2), Low, uint64_t(0)), High, 1);
}

} // namespace wavefold
