#include "backend-passes/packed/WordCode.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace wavefold {
namespace {

using Kind = WordNode::Kind;

/// The constant second operand of an operation of the kind \p Is.
std::optional<uint32_t> constantOf(Word W, Kind Is) {
  const WordNode *Node = W.node();
  if (Node && Node->Is == Is && Node->In[1]->Is == Kind::Constant)
    return Node->In[1]->Number;
  return std::nullopt;
}

Word firstOf(Word W) { return W.node()->In[0]; }

std::optional<uint32_t> compute(Kind Is, uint32_t A, uint32_t B) {
  switch (Is) {
  case Kind::And:
    return A & B;
  case Kind::Or:
    return A | B;
  case Kind::Xor:
    return A ^ B;
  case Kind::Add:
    return A + B;
  case Kind::Sub:
    return A - B;
  case Kind::Mul:
    return A * B;
  case Kind::Shl:
    return A << B;
  case Kind::LShr:
    return A >> B;
  default:
    return std::nullopt;
  }
}

/// What LLVM would do to an operation with a constant, and the cost must show.
std::optional<Word> simplify(Kind Is, Word A, uint32_t Number) {
  if (Is == Kind::And) {
    if (!(A.node()->MayBeSet & ~Number))
      return A;
    if (!(A.node()->MayBeSet & Number))
      return Word(0u);
  } else if (compute(Is, 0, 0) && Number == (Is == Kind::Mul)) {
    return A;
  }
  if (std::optional<uint32_t> Inner = constantOf(A, Is);
      Inner && is_contained({Kind::And, Kind::Or, Kind::Xor, Kind::Add}, Is))
    return Word::make(Is, firstOf(A), compute(Is, *Inner, Number).value_or(0));
  if (std::optional<uint32_t> Amount = constantOf(A, Kind::LShr); Amount && Is == Kind::And)
    if (std::optional<uint32_t> Mask = constantOf(firstOf(A), Kind::And))
      return firstOf(firstOf(A)) >> *Amount & (*Mask >> *Amount & Number);
  return std::nullopt;
}

uint32_t bitsOf(Kind Is, const WordNode &A, const WordNode &B) {
  if (Is == Kind::And)
    return A.MayBeSet & B.MayBeSet;
  if (Is == Kind::Or || Is == Kind::Xor)
    return A.MayBeSet | B.MayBeSet;
  return Is == Kind::Shl || Is == Kind::LShr ? compute(Is, A.MayBeSet, B.Number).value_or(0) : ~0u;
}

Value *emitElements(ByteOp Op, Value *A, Value *B, IRBuilderBase &Builder) {
  static constexpr std::pair<ByteOp, Intrinsic::ID> Calls[] = {
      {ByteOp::UAddSat, Intrinsic::uadd_sat}, {ByteOp::SAddSat, Intrinsic::sadd_sat},
      {ByteOp::USubSat, Intrinsic::usub_sat}, {ByteOp::SSubSat, Intrinsic::ssub_sat},
      {ByteOp::UMin, Intrinsic::umin},        {ByteOp::SMin, Intrinsic::smin},
      {ByteOp::UMax, Intrinsic::umax},        {ByteOp::SMax, Intrinsic::smax}};
  for (auto [Each, Id] : Calls)
    if (Each == Op)
      return Builder.CreateBinaryIntrinsic(Id, A, B);
  if (Op == ByteOp::AShr)
    return Builder.CreateAShr(A, B);
  if (Op == ByteOp::Mul)
    return Builder.CreateMul(A, B);
  return Op == ByteOp::Add ? Builder.CreateAdd(A, B) : Builder.CreateSub(A, B);
}

/// The shape in which LLVM's peephole and the rule sdwa leave one instruction for each byte.
Value *emitBytes(ByteOp Op, Value *A, Value *B, IRBuilderBase &Builder) {
  Value *Result = nullptr;
  for (unsigned Start = 0; Start < 32; Start += 8) {
    auto ByteOf = [&](Value *Whole) {
      return Builder.CreateAnd(Builder.CreateLShr(Whole, Start), 0xff);
    };
    Value *First = ByteOf(A);
    Value *Byte = Builder.CreateAnd(emitElements(Op, First, ByteOf(B), Builder), 0xff);
    Result = Result ? Builder.CreateOr(Builder.CreateShl(Byte, Start), Result) : Byte;
  }
  return Result;
}

class Counter {
public:
  explicit Counter(const Target &GPU) : GPU(GPU) {}

  void add(const WordNode *Node) {
    if (!Node || Node->Is == Kind::Constant || Uses[Node]++)
      return;
    for (const WordNode *Operand : Node->In)
      add(Operand);
    Order.push_back(Node);
  }

  Cost sum() {
    for (const WordNode *Node : reverse(Order))
      if (Node->Is == Kind::Input)
        Total = Total + Node->Price;
      else if (Node->Scalar)
        Total.Scalar += Node->Is == Kind::Blend ? 3 : 1;
      else if (!Absorbed.contains(Node))
        countVector(*Node);
    Total.Scalar += InRegisters.size();
    return Total;
  }

private:
  static bool isLiteral(const WordNode *Node) {
    return Node->Is == Kind::Constant && (int(Node->Number) < -16 || int(Node->Number) > 64);
  }

  /// The operands that are literals or scalar registers.
  static SmallVector<const WordNode *, 3> onBus(ArrayRef<const WordNode *> Operands) {
    SmallVector<const WordNode *, 3> Result;
    for (const WordNode *Each : Operands)
      if (Each && Each->Scalar && (Each->Is != Kind::Constant || isLiteral(Each)) &&
          !is_contained(Result, Each))
        Result.push_back(Each);
    return Result;
  }

  /// v_and_or_b32, v_xad_u32 and the like.
  bool fuses(const WordNode &User, const WordNode &Operand) const {
    if (Operand.Scalar || Uses.lookup(&Operand) != 1)
      return false;
    if (User.Is == Kind::Or)
      return is_contained({Kind::And, Kind::Or, Kind::Shl}, Operand.Is);
    if (User.Is == Kind::Add)
      return is_contained({Kind::Xor, Kind::Add, Kind::Shl}, Operand.Is);
    return User.Is == Kind::Xor && Operand.Is == Kind::Xor && GPU.hasVOP3Literal();
  }

  void countLongEncoding(ArrayRef<const WordNode *> Operands) {
    unsigned Literals = GPU.hasVOP3Literal();
    for (auto [Index, Each] : enumerate(onBus(Operands)))
      if (Index >= GPU.constantBusLimit())
        ++Total.Vector;
      else if (isLiteral(Each) && !std::exchange(Literals, 0))
        InRegisters.insert(Each);
  }

  /// SDWA takes no literal, and it pays only where each result is written straight into its byte.
  unsigned costOfBytes(const WordNode &Node) const {
    bool Fits = GPU.hasSDWA() && !GPU.waitsAfterPartialWrite() && onBus(Node.In).empty() &&
                Node.In[1]->Is != Kind::Constant;
    return Fits ? 4 : 15;
  }

  void countVector(const WordNode &Node) {
    // On most GPUs a 32-bit multiply issues at a quarter of the rate.
    Total.Vector += Node.Is == Kind::Mul && !GPU.hasFastMultiply() ? 4
                    : Node.Is == Kind::Bytes                       ? costOfBytes(Node)
                                                                   : 1;
    if (Node.Is >= Kind::Blend || Node.Is == Kind::Mul)
      return countLongEncoding(Node.In);
    for (unsigned Side : {0, 1}) {
      const WordNode &Inner = *Node.In[Side];
      std::array<const WordNode *, 3> Three = {Inner.In[0], Inner.In[1], Node.In[1 - Side]};
      if (fuses(Node, Inner) && onBus(Three).size() <= GPU.constantBusLimit()) {
        Absorbed.insert(&Inner);
        return countLongEncoding(Three);
      }
    }
  }

  const Target &GPU;
  SmallDenseMap<const WordNode *, unsigned, 32> Uses;
  SmallVector<const WordNode *, 32> Order;
  SmallPtrSet<const WordNode *, 8> Absorbed, InRegisters;
  Cost Total;
};

} // namespace

Word Word::make(Kind Is, Word A, Word B, std::optional<Word> C, uint32_t Number) {
  const WordNode *Any = A.node() ? A.node() : B.node() ? B.node() : C.value_or(B).node();
  if (A.isConstant() && B.isConstant())
    if (std::optional<uint32_t> Result = compute(Is, A.constant(), B.constant()))
      return Any ? Any->Code->nodeOf(*Result) : Word(*Result);
  WordCode *Code = Any->Code;
  if (A.isConstant() && is_contained({Kind::And, Kind::Or, Kind::Xor, Kind::Add, Kind::Mul}, Is))
    std::swap(A, B);
  if (!A.isConstant() && B.isConstant())
    if (std::optional<Word> Simpler = simplify(Is, A, B.constant()))
      return Code->nodeOf(*Simpler);

  std::array<const WordNode *, 3> In = {Code->nodeOf(A), Code->nodeOf(B),
                                        C ? Code->nodeOf(*C) : nullptr};
  bool Scalar = Is <= Kind::Blend && A.isScalar() && B.isScalar() && (!C || C->isScalar());
  return Code->intern({Is, In, Number, nullptr, Code, Scalar, bitsOf(Is, *In[0], *In[1])});
}

const WordNode *WordCode::intern(WordNode New) {
  return &Nodes.try_emplace({New.Is, New.In, New.Number, New.Source}, New).first->second;
}

const WordNode *WordCode::nodeOf(Word W) {
  return W.node() ? W.node()
                  : intern({Kind::Constant, {}, W.constant(), nullptr, this, true, W.constant()});
}

Word WordCode::input(Value *Source, bool Uniform, Cost Price) {
  if (auto *Number = dyn_cast<ConstantInt>(Source))
    return nodeOf(uint32_t(Number->getZExtValue()));
  return intern({Kind::Input, {}, 0, Source, this, Uniform, ~0u, Price});
}

Cost WordCode::costOf(ArrayRef<Word> Results) const {
  Counter Count(GPU);
  for (Word W : Results)
    Count.add(W.node());
  return Count.sum();
}

Value *WordCode::emit(Word W, IRBuilderBase &Builder) {
  const WordNode *Node = nodeOf(W);
  if (Node->Is == Kind::Constant)
    return Builder.getInt32(Node->Number);
  if (Value *Known = Node->Source ? Node->Source : Emitted.lookup(Node))
    return Known;
  SmallVector<Value *, 3> In;
  for (const WordNode *Operand : Node->In)
    if (Operand)
      In.push_back(emit(Operand, Builder));

  static constexpr Instruction::BinaryOps Opcodes[] = {
      Instruction::And, Instruction::Or,  Instruction::Xor, Instruction::Add,
      Instruction::Sub, Instruction::Mul, Instruction::Shl, Instruction::LShr};
  Type *Whole = Builder.getInt32Ty(), *Pair = FixedVectorType::get(Builder.getInt16Ty(), 2);
  Value *Result = nullptr;
  if (Node->Is < Kind::Blend) {
    Result = Builder.CreateBinOp(Opcodes[Node->Is - Kind::And], In[0], In[1]);
  } else if (Node->Is == Kind::Blend) {
    Result = Builder.CreateXor(Builder.CreateAnd(Builder.CreateXor(In[1], In[2]), In[0]), In[2]);
  } else if (Node->Is == Kind::Halves) {
    Value *First = Builder.CreateBitCast(In[0], Pair), *Second = Builder.CreateBitCast(In[1], Pair);
    Result =
        Builder.CreateBitCast(emitElements(ByteOp(Node->Number), First, Second, Builder), Whole);
  } else if (Node->Is == Kind::Bytes) {
    Result = emitBytes(ByteOp(Node->Number), In[0], In[1], Builder);
  } else {
    Result = Builder.CreateIntrinsic(
        Whole, Node->Is == Kind::Perm ? Intrinsic::amdgcn_perm : Intrinsic::amdgcn_lerp, In);
  }
  return Emitted[Node] = Result;
}

} // namespace wavefold
