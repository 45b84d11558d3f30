#include "backend-passes/lanes/reduce/Pieces.h"

#include "backend-passes/common/Fusion.h"
#include "backend-passes/lanes/ShuffleCall.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// Enough for the steps of a whole reduction.
constexpr unsigned MaxDepth = 64;

Pieces PieceViews::joined(Pieces A, const Pieces &B) {
  for (auto [Ours, Theirs] : zip(A, B)) {
    if (!Ours.isZero() && !Theirs.isZero())
      return {};
    Ours = Ours.isZero() ? Theirs : Ours;
  }
  return A;
}

Pieces PieceViews::of(Value *V, unsigned Depth) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  unsigned Bits = V->getType()->getPrimitiveSizeInBits();
  Pieces View;
  if (Bits == 16 || Bits == 32 || Bits == 64)
    for (unsigned Index = 0; Index < Bits / PieceBits; ++Index)
      View.push_back(match(V, m_Zero()) ? Piece() : Piece{V, Index});
  if (auto *I = dyn_cast<Instruction>(V); I && !View.empty() && Depth < MaxDepth)
    View = compute(*I, View, Depth + 1);
  return Known[V] = View;
}

/// Where \p Sources all only extend their low piece in one way, so does \p Own.
static Pieces extendedAlike(Pieces Own, ArrayRef<Pieces> Sources) {
  if (Own.size() == 2 && all_of(Sources, [](const Pieces &S) { return S[1].isZero(); }))
    Own[1] = {};
  else if (Own.size() == 2 && all_of(Sources, [](const Pieces &S) { return S[1] == S[0].sign(); }))
    Own[1] = Own[0].sign();
  return Own;
}

Pieces PieceViews::compute(Instruction &I, Pieces Own, unsigned Depth) {
  auto Operand = [&](unsigned Index) { return of(I.getOperand(Index), Depth); };
  unsigned Count = Own.size();
  if (auto *Shuffle = dyn_cast<ShuffleCall>(&I))
    return extendedAlike(Own, of(Shuffle->word(), Depth));
  if (isa<BitCastInst, FreezeInst>(I) || (ReordersFloats && FusionGuard::behindFence(&I)))
    return Operand(0).empty() ? Own : Operand(0);
  if (uint64_t Index; match(&I, m_ExtractElt(m_Value(), m_ConstantInt(Index))) &&
                      (Index + 1) * Count <= Operand(0).size())
    return Pieces(ArrayRef<Piece>(Operand(0)).slice(Index * Count, Count));
  if (uint64_t Index; match(&I, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Index))) &&
                      !Operand(1).empty() && (Index + 1) * Operand(1).size() <= Count) {
    Pieces View = Operand(0);
    copy(Operand(1), View.begin() + Index * Operand(1).size());
    return View;
  }
  if (!I.getType()->isIntegerTy())
    return Own;

  if (isa<TruncInst, ZExtInst, SExtInst>(I) && !Operand(0).empty()) {
    Pieces View = Operand(0);
    View.resize(Count, isa<SExtInst>(I) ? View.back().sign() : Piece());
    return View;
  }
  if (uint64_t Amount; I.isShift() && match(I.getOperand(1), m_ConstantInt(Amount)) &&
                       Amount % PieceBits == 0 && Amount / PieceBits < Count) {
    Pieces View = Operand(0);
    if (I.getOpcode() == Instruction::Shl)
      View.insert(View.begin(), Amount / PieceBits, Piece());
    else
      View.erase(View.begin(), View.begin() + Amount / PieceBits);
    View.resize(Count, I.getOpcode() == Instruction::AShr ? View.back().sign() : Piece());
    return View;
  }
  if (const APInt *Mask; match(&I, m_And(m_Value(), m_APInt(Mask)))) {
    for (auto [Index, Result, Source] : enumerate(Own, Operand(0)))
      if (APInt Part = Mask->extractBits(PieceBits, Index * PieceBits);
          Part.isZero() || Part.isAllOnes())
        Result = Part.isZero() ? Piece() : Source;
    return Own;
  }
  if (isa<MinMaxIntrinsic>(I))
    return extendedAlike(Own, {Operand(0), Operand(1)});
  if (isa<SelectInst>(I))
    return extendedAlike(Own, {Operand(1), Operand(2)});
  if (I.getOpcode() == Instruction::And)
    return extendedAlike(Own, {Operand(0), Operand(1)});
  if (I.getOpcode() != Instruction::Add && !I.isBitwiseLogicOp())
    return Own;
  // From the bottom, for as long as one side has only zeros, nothing carries.
  Pieces A = Operand(0), B = Operand(1);
  unsigned Index = 0;
  for (; Index < Count && (A[Index].isZero() || B[Index].isZero()); ++Index)
    Own[Index] = A[Index].isZero() ? B[Index] : A[Index];
  return Index == 0 && I.isBitwiseLogicOp() ? extendedAlike(Own, {A, B}) : Own;
}

} // namespace wavefold
