#include "backend-passes/packed/Recipes.h"

using namespace llvm;

namespace wavefold {
namespace {

// Conditions.

Interval u(const ByteRange &Byte) { return Byte.Unsigned; }
Interval s(const ByteRange &Byte) { return Byte.Signed; }
bool clear(const ByteRange &Byte, uint8_t Bits) { return !(Byte.MayBeSet & Bits); }

// Instructions.

constexpr uint32_t each(uint8_t Byte) { return Byte * 0x01010101u; }
constexpr uint32_t Ones = each(1), Twelves = each(12), Tops = each(0x80), Odds = 0xff00ff00;

Word blend(Word Mask, Word Set, Word Clear) {
  return Word::make(WordNode::Blend, Mask, Set, Clear);
}
Word perm(Word High, Word Low, Word Choice) {
  return Word::make(WordNode::Perm, High, Low, Choice);
}
/// (a + b + c % 2) / 2 in each byte, with no overflow.
Word lerp(Word A, Word B, Word C) { return Word::make(WordNode::Lerp, A, B, C); }
Word halves(ByteOp Op, Word A, Word B) {
  return Word::make(WordNode::Halves, A, B, std::nullopt, uint32_t(Op));
}
Word bytes(ByteOp Op, Word A, Word B) {
  return Word::make(WordNode::Bytes, A, B, std::nullopt, uint32_t(Op));
}

// Masks. As the selector of a permute, 12 gives 0x00, and all above it 0xff.

Word above12(Word A) { return perm(0u, 0u, A); }
Word not12(Word A) { return perm(~0u, ~0u, A); }

/// The top bit of each byte, eight times.
Word fill(Word A) { return A.isScalar() ? (A >> 7 & Ones) * 0xffu : above12(A & Tops); }

/// The x of above12(x & Constant), or of above12(x | Constant).
std::optional<Word> behindMask(Word Mask, WordNode::Kind Is, uint32_t Constant) {
  auto Has = [](const WordNode *Node, uint32_t Number) {
    return Node->Is == WordNode::Constant && Node->Number == Number;
  };
  const WordNode *Perm = Mask.node();
  if (!Perm || Perm->Is != WordNode::Perm || !Has(Perm->In[0], 0) || !Has(Perm->In[1], 0) ||
      Perm->In[2]->Is != Is || !Has(Perm->In[2]->In[1], Constant))
    return std::nullopt;
  return Perm->In[2]->In[0];
}

/// A word with the top bits of \p Mask, which need not wait for it.
Word topsOf(Word Mask) { return behindMask(Mask, WordNode::And, Tops).value_or(Mask); }

Word onesOf(Word Mask) {
  std::optional<Word> Bits = behindMask(Mask, WordNode::Or, Twelves);
  return Bits && !(Bits->node()->MayBeSet & ~Ones) ? *Bits : Mask & Ones;
}

/// Where \p Less is set, ~a - ~b is b - a.
Word distance(Word A, Word B, Word Less) { return (A ^ Less) - (B ^ Less); }

// Packed 16-bit instructions, once for the odd bytes and once for the even ones.

Word oddAndEven(Word Odd, Word Even) { return perm(Odd, Even, 0x07020500u); }
Word highBytes(Word Odd, Word Even) { return perm(Odd, Even, 0x07030501u); }

Word wrapInHalves(ByteOp Op, Word A, Word B) {
  return oddAndEven(halves(Op, A, B & Odds), halves(Op, A, B));
}

/// With zeros under one operand, what lies under the other cannot carry.
Word saturateInHalves(ByteOp Op, Word A, Word B) {
  Word Raised = B.isScalar() ? B << 8 & Odds : halves(ByteOp::Mul, B, 0x01000100u);
  return highBytes(halves(Op, A, B & Odds), halves(Op, A << 8, Raised));
}

/// The low bytes only decide between equal high ones.
Word pickInHalves(ByteOp Op, Word A, Word B) {
  return highBytes(halves(Op, A, B), halves(Op, A << 8, B << 8));
}

// Whole words, with the top bits kept out of the carries. A comparison sets the top bits.

Word addInWord(Word A, Word B) { return ((A & ~Tops) + (B & ~Tops)) ^ ((A ^ B) & Tops); }
Word subtractInWord(Word A, Word B) { return ((A | Tops) - (B & ~Tops)) ^ ((A ^ ~B) & Tops); }
Word averageInWord(Word A, Word B, Word Up) {
  return (A & B) + ((A ^ B) >> 1 & ~Tops) + ((A ^ B) & Up);
}
Word notZeroInWord(Word A) { return ((A & ~Tops) + ~Tops) | A; }
Word greaterInWord(Word A, Word B) { return (A & ~B) | ((A | ~B) & ((A & ~Tops) + (~B & ~Tops))); }

/// Saturates the bytes that can overflow by their top bit in \p AtRisk, and have lost A's sign.
Word limitInWord(Word A, Word Wrapped, Word AtRisk) {
  return blend(fill(AtRisk & (A ^ Wrapped)), (A >> 7 & Ones) + ~Tops, Wrapped);
}

#define HOLDS(Condition)                                                                           \
  []([[maybe_unused]] const ByteRange &A, [[maybe_unused]] const ByteRange &B,                     \
     [[maybe_unused]] unsigned N) { return Condition; }
#define WRITE(Code)                                                                                \
  [](ArrayRef<Word> In, [[maybe_unused]] unsigned N) {                                             \
    [[maybe_unused]] Word A = In[0], B = In[1], C = In.back();                                     \
    return Code;                                                                                   \
  }

const Recipe Recipes[] = {
#define RECIPE(Op, Condition, Code) {ByteOp::Op, false, HOLDS(Condition), WRITE(Code), {}},
#define BY_CONSTANT(Op, Condition, Code) {ByteOp::Op, true, HOLDS(Condition), WRITE(Code), {}},
#define SAME_AS(Op, Condition, Other) {ByteOp::Op, false, HOLDS(Condition), nullptr, ByteOp::Other},
#include "backend-passes/packed/Recipes.def"
};

} // namespace

ArrayRef<Recipe> allRecipes() { return Recipes; }

std::optional<Word> cheapestCode(WordCode &Code, ByteOp Op, ArrayRef<Word> In,
                                 ArrayRef<OperandRanges> Ranges) {
  uint8_t N = In[1].isConstant() ? In[1].constant() : 0;
  bool HasConstant = In[1].isConstant() && In[1].constant() == each(N);
  std::optional<Word> Best;
  Cost Least;
  for (const Recipe &Row : Recipes) {
    if (Row.Op != Op || (Row.ByConstant && !HasConstant) ||
        !all_of(Ranges, [&](const OperandRanges &R) { return Row.Holds(R.first, R.second, N); }))
      continue;
    std::optional<Word> Try =
        Row.Write ? Row.Write(In, N) : cheapestCode(Code, Row.SameAs, In, Ranges);
    if (!Try)
      continue;
    if (Cost Price = Code.costOf(*Try); !Best || Price < Least)
      std::tie(Best, Least) = std::pair(Try, Price);
  }
  return Best;
}

} // namespace wavefold
