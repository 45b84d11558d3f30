#include "backend-passes/waves/VaryingBits.h"

#include "backend-passes/common/KnownBitsTransfer.h"
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/waves/LaunchSize.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace wavefold {
namespace {

using Linear = WaveFact::Linear;
constexpr uint64_t Everything = ~uint64_t(0);

uint64_t mayBeOne(const WaveFact &Fact) { return Fact.Known.getMaxValue().getZExtValue(); }
uint64_t unknownBits(const KnownBits &Known) { return (~(Known.Zero | Known.One)).getZExtValue(); }
/// All bits from the lowest of \p Bits up.
uint64_t upFrom(uint64_t Bits) { return Bits | -Bits; }

/// Whether B is uniform, and a multiple of a power of two above all that varies in A.
bool isBoundaryFor(const WaveFact &A, const WaveFact &B) {
  return !B.Varying && unsigned(bit_width(A.Varying)) <= B.Known.countMinTrailingZeros();
}

uint64_t varyingInSum(const WaveFact &A, const WaveFact &B, bool Subtracts) {
  // A subtraction borrows where an addition of ~A would carry.
  uint64_t Left = Subtracts ? ~A.Known.One.getZExtValue() : mayBeOne(A), Right = mayBeOne(B);
  uint64_t Varying = A.Varying | B.Varying;
  bool MayCarry = false;
  for (uint64_t Bit = 1; Bit; Bit <<= 1) {
    MayCarry = bool(Left & Bit) + bool(Right & Bit) + MayCarry >= 2;
    if (MayCarry && (Varying & Bit))
      Varying |= Bit << 1;
  }
  return Varying;
}

bool comparesUniformly(CmpInst::Predicate Predicate, const WaveFact &A, const WaveFact &B) {
  if (ICmpInst::isEquality(Predicate))
    return false;
  if (B.Varying)
    return !A.Varying && comparesUniformly(CmpInst::getSwappedPredicate(Predicate), B, A);
  unsigned Low = bit_width(A.Varying);
  if (Low >= A.Known.getBitWidth())
    return false;
  bool SplitsBelowBound = ICmpInst::isLT(Predicate) || ICmpInst::isGE(Predicate);
  return SplitsBelowBound ? isBoundaryFor(A, B) : Low <= B.Known.countMinTrailingOnes();
}

uint64_t varyingInShift(const Instruction &I, const WaveFact &A, const WaveFact &Amount) {
  unsigned Width = A.Known.getBitWidth();
  if (!Amount.Known.isConstant() || Amount.Known.getConstant().uge(Width))
    return Everything;
  APInt Bits(Width, A.Varying);
  const APInt &By = Amount.Known.getConstant();
  return (I.getOpcode() == Instruction::Shl    ? Bits.shl(By)
          : I.getOpcode() == Instruction::LShr ? Bits.lshr(By)
                                               : Bits.ashr(By))
      .getZExtValue();
}

uint64_t varyingIn(const Instruction &I, ArrayRef<WaveFact> Operands) {
  if (none_of(Operands, [](const WaveFact &Operand) { return Operand.Varying; }))
    return 0;
  const WaveFact &A = Operands.front(), &B = Operands.back();
  switch (I.getOpcode()) {
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::Freeze:
    return A.Varying | B.Varying;
  case Instruction::SExt:
    return SignExtend64(A.Varying, A.Known.getBitWidth());
  case Instruction::Add:
  case Instruction::Sub:
    return varyingInSum(A, B, I.getOpcode() == Instruction::Sub);
  case Instruction::Mul:
    return upFrom(A.Varying) << std::min(B.Known.countMinTrailingZeros(), 63u) |
           upFrom(B.Varying) << std::min(A.Known.countMinTrailingZeros(), 63u);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return varyingInShift(I, A, B);
  case Instruction::UDiv:
    return isBoundaryFor(A, B) ? 0 : Everything;
  case Instruction::URem:
    return isBoundaryFor(A, B) ? A.Varying : Everything;
  case Instruction::Select:
    return A.Varying ? Everything : Operands[1].Varying | B.Varying;
  case Instruction::ICmp:
    return !comparesUniformly(cast<ICmpInst>(I).getPredicate(), A, B);
  default:
    return Everything;
  }
}

std::optional<Linear> linearFormOf(const Instruction &I, ArrayRef<WaveFact> Operands) {
  const WaveFact &A = Operands.front(), &B = Operands.back();
  std::optional<Linear> Form = A.Form;
  unsigned Opcode = I.getOpcode();
  if (!Form || !B.Form)
    return std::nullopt;
  if (Opcode == Instruction::Add || (Opcode == Instruction::Or && !(mayBeOne(A) & mayBeOne(B)))) {
    for (auto [Sum, Term] : zip(Form->Stride, B.Form->Stride))
      Sum += Term;
    Form->Alignment = std::min(Form->Alignment, B.Form->Alignment);
    return Form;
  }
  if ((Opcode != Instruction::Mul && Opcode != Instruction::Shl) || !B.Known.isConstant())
    return std::nullopt;
  uint64_t Factor = B.Known.getConstant().getZExtValue();
  if (Opcode == Instruction::Shl && Factor >= A.Known.getBitWidth())
    return std::nullopt;
  Factor = Opcode == Instruction::Shl ? uint64_t(1) << Factor : Factor;
  for (uint64_t &Stride : Form->Stride)
    Stride *= Factor;
  Form->Alignment = std::min(Form->Alignment + countr_zero(Factor), 64u);
  return Form;
}

/// Follows every thread of a whole block.
uint64_t varyingInId(unsigned Dimension, const BlockShape &Shape, unsigned WaveSize) {
  unsigned Stride = 1;
  for (unsigned Before = 0; Before < Dimension; ++Before)
    Stride *= Shape.Size[Before];
  auto IdOf = [&](unsigned Flat) { return Flat / Stride % Shape.Size[Dimension]; };
  uint64_t Varying = 0;
  for (unsigned Flat = 0; Flat < Shape.threads(); ++Flat)
    Varying |= IdOf(Flat) ^ IdOf(Flat & -WaveSize);
  return Varying;
}

} // namespace

WaveFact VaryingBits::ofWorkItemId(unsigned Dimension) const {
  WaveFact Id{KnownBits(32), Everything, Linear{{0, 0, 0}, 64}};
  Id.Known.Zero.setBitsFrom(Log2_32_Ceil(Shape.idLimit(Dimension)));
  Id.Form->Stride[Dimension] = 1;
  if (Shape.wavesFollowX(WaveSize))
    Id.Varying = Dimension ? 0 : WaveSize - 1;
  else if (Shape.threads() && !Shape.MayBePartial)
    Id.Varying = varyingInId(Dimension, Shape, WaveSize);
  return Id;
}

WaveFact VaryingBits::ofOther(Value &V, bool IsUniform) const {
  WaveFact Fact{KnownBits(V.getType()->getIntegerBitWidth()), Everything, std::nullopt};
  if (IsUniform) {
    // What is known of a divergent value may hold only in the lanes that go on to use it.
    Fact.Known = computeKnownBits(&V, Layout);
    Fact.Varying = 0;
    Fact.Form = Linear{{0, 0, 0}, Fact.Known.countMinTrailingZeros()};
  }
  Fact.Varying &= unknownBits(Fact.Known);
  return Fact;
}

/// In a multiple of the flat thread id, only the lane's bits vary, however odd the rows are.
uint64_t VaryingBits::varyingInFlatId(const Linear &Form) const {
  if (!Shape.threads() || Shape.MayBePartial)
    return Everything;
  uint64_t Scale = 0, Row = 1;
  for (auto [Size, Stride] : zip(Shape.Size, Form.Stride)) {
    if (Size == 1)
      continue;
    Scale = Row == 1 ? Stride : Scale;
    if (Stride != Scale * Row)
      return Everything;
    Row *= Size;
  }
  if (!isPowerOf2_64(Scale) || Log2_64(Scale) + Log2_32(WaveSize) > Form.Alignment)
    return Everything;
  return Scale * (WaveSize - 1);
}

WaveFact VaryingBits::ofOperand(Value &V, const Instruction &User) const {
  bool Leaves = leavesLoop(&V, User, Cycles);
  return find(&V) && !Leaves ? *find(&V) : ofOther(V, !Leaves && IsUniform(&V));
}

/// for (i = id; ...; i += stride): the lanes still in the loop have all taken the same steps.
std::optional<WaveFact> VaryingBits::ofCounter(const PHINode &Phi) const {
  BinaryOperator *Next;
  Value *Start, *Stride;
  if (!matchSimpleRecurrence(&Phi, Next, Start, Stride) || Next->getOpcode() != Instruction::Add ||
      !find(Start))
    return std::nullopt;
  WaveFact First = ofOperand(*Start, Phi), Step = ofOperand(*Stride, *Next);
  if (!isBoundaryFor(First, Step) || leavesLoop(Next, Phi, Cycles))
    return std::nullopt;
  return WaveFact{KnownBits(First.Known.getBitWidth()), First.Varying, std::nullopt};
}

std::optional<WaveFact> VaryingBits::ofInstruction(Instruction &I) const {
  if (std::optional<unsigned> Dimension = workItemDimension(&I))
    return Ids[*Dimension];
  if (launchSizeDimension(&I, Shape) == 0u) {
    // blockIdx.x * blockDim.x starts a wave when X is a multiple of the wave size.
    WaveFact Size = ofOther(I, true);
    Size.Known.Zero.setLowBits(Log2_32(Shape.xAlignment()));
    return Size;
  }
  if (none_of(I.operands(), [&](Value *V) { return find(V); }))
    return std::nullopt;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return ofCounter(*Phi);

  SmallVector<WaveFact, 3> Operands;
  SmallVector<KnownBits, 3> Known;
  for (Value *V : make_range(I.op_begin(), I.op_begin() + transferOperands(I)))
    Known.push_back(Operands.emplace_back(ofOperand(*V, I)).Known);
  if (Operands.empty())
    return std::nullopt;
  WaveFact Fact{transferKnownBits(I, Known), varyingIn(I, Operands), linearFormOf(I, Operands)};
  for (auto [Index, Operand] : enumerate(Operands))
    Fact.VaryingOperands |= (Operand.Varying != 0) << Index;
  if (Fact.Form)
    Fact.Varying &= varyingInFlatId(*Fact.Form);
  Fact.UniformIfUnsigned =
      I.getOpcode() == Instruction::SDiv && Fact.Varying && isBoundaryFor(Operands[0], Operands[1]);
  return Fact;
}

VaryingBits::VaryingBits(Function &F, const BlockShape &Shape, unsigned WaveSize,
                         const CycleInfo &Cycles, std::function<bool(const Value *)> IsUniform)
    : Shape(Shape), WaveSize(WaveSize), Layout(F.getDataLayout()), Cycles(Cycles),
      IsUniform(std::move(IsUniform)), Ids{ofWorkItemId(0), ofWorkItemId(1), ofWorkItemId(2)} {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (std::optional<WaveFact> Fact = ofInstruction(I)) {
        Fact->Varying &= unknownBits(Fact->Known);
        if (!Fact->Varying && !Fact->Form)
          Fact->Form = Linear{{0, 0, 0}, Fact->Known.countMinTrailingZeros()};
        Facts[&I] = *Fact;
      }
}

const WaveFact *VaryingBits::find(Value *V) const {
  const auto *Found = Facts.find(dyn_cast<Instruction>(V));
  return Found == Facts.end() ? nullptr : &Found->second;
}

} // namespace wavefold
