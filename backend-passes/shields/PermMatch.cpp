#include "backend-passes/shields/PermMatch.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxDepth = 6, MaxUsers = 4;

/// The bits of the i32 \p V that its users are sure to need. LLVM may do anything to the others.
uint32_t neededBits(const Instruction &V, unsigned Depth = 0) {
  uint32_t Needed = 0;
  unsigned Count = 0;
  for (const User *U : V.users()) {
    const auto &I = cast<Instruction>(*U);
    uint64_t Number = 0;
    if (isa<StoreInst, ReturnInst, PHINode>(I) || I.getParent() != V.getParent())
      return ~0u;
    if (Depth == MaxDepth || ++Count > MaxUsers || I.getType() != V.getType())
      continue;
    auto Later = [&] { return neededBits(I, Depth + 1); };
    if (match(&I, m_And(m_Value(), m_ConstantInt(Number))))
      Needed |= Later() & Number;
    else if (match(&I, m_Shl(m_Value(), m_ConstantInt(Number))))
      Needed |= Later() >> Number % 32;
    else if (match(&I, m_Shr(m_Value(), m_ConstantInt(Number))))
      Needed |= Later() << Number % 32;
    else if (I.getOpcode() == Instruction::Or)
      Needed |= Later() & ~computeKnownBits(&I, I.getDataLayout()).One.getZExtValue();
    else if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Xor}, I.getOpcode()))
      Needed |= Later();
  }
  return Needed;
}

uint32_t zerosOf(const Value *V, const Instruction &At) {
  return computeKnownBits(V, At.getDataLayout()).Zero.getZExtValue();
}

uint8_t byteOf(uint64_t Word, unsigned Index) { return Word >> 8 * Index; }

/// What LLVM may take a byte for. If neither, it gives up.
struct PossibleByte {
  bool Zero, Data;
};

class Matcher {
public:
  Matcher(const Instruction &Join, function_ref<unsigned(Value *)> FilledBytes)
      : Join(Join), FilledBytes(FilledBytes) {}

  PossibleByte read(Value *V, unsigned Byte, unsigned Depth) const {
    uint8_t Zeros = byteOf(zerosOf(V, Join), Byte);
    if (Zeros == 0xff)
      return {true, false};
    if (isa<Constant>(V))
      return {true, true};
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getParent() != Join.getParent())
      return {false, true};
    if (Depth == MaxDepth)
      return {true, true};
    if (joins(*I)) {
      PossibleByte A = read(I->getOperand(0), Byte, Depth + 1);
      PossibleByte B = read(I->getOperand(1), Byte, Depth + 1);
      return {A.Zero && B.Zero, (A.Zero && B.Data) || (A.Data && B.Zero)};
    }
    uint64_t Number = 0;
    if (match(I, m_Shl(m_Value(), m_ConstantInt(Number))) && Number % 8 == 0 && Number / 8 <= Byte)
      return read(I->getOperand(0), Byte - Number / 8, Depth + 1);
    if (match(I, m_And(m_Value(), m_ConstantInt(Number))) &&
        byteOf(Number | zerosOf(I->getOperand(0), Join), Byte) != 0xff)
      return {false, false};
    return {bool(FilledBytes(V) >> Byte & 1), true};
  }

private:
  const Instruction &Join;
  function_ref<unsigned(Value *)> FilledBytes;
};

} // namespace

bool joins(const Instruction &I) {
  if (I.getOpcode() != Instruction::Add && I.getOpcode() != Instruction::Xor)
    return I.getOpcode() == Instruction::Or;
  return KnownBits::haveNoCommonBitsSet(computeKnownBits(I.getOperand(0), I.getDataLayout()),
                                        computeKnownBits(I.getOperand(1), I.getDataLayout()));
}

bool mayBecomePermute(Instruction &Join, function_ref<unsigned(Value *)> FilledBytes) {
  uint32_t Needed = neededBits(Join);
  Matcher Match(Join, FilledBytes);
  for (unsigned Byte = 0; Byte < 4; ++Byte)
    if (byteOf(Needed, Byte) == 0xff && !Match.read(&Join, Byte, 0).Data)
      return false;
  return true;
}

} // namespace wavefold
