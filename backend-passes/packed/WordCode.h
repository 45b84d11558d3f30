// Code on 32-bit words that is not IR yet, so that many recipes can be tried and costed.
#pragma once

#include "backend-passes/bits/Cost.h"
#include "backend-passes/packed/ByteOp.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <map>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace wavefold {

class WordCode;

/// A node of the code. Equal nodes are one object.
struct WordNode {
  enum Kind : uint8_t {
    Input,
    Constant,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Shl,
    LShr,
    Blend,  ///< v_bfi_b32: the second operand where the first has ones, and otherwise the third.
    Perm,   ///< v_perm_b32
    Lerp,   ///< v_lerp_u8
    Halves, ///< The ByteOp in Number on each half, as a packed 16-bit instruction.
    Bytes,  ///< The ByteOp in Number on each byte, as four SDWA instructions.
  };

  Kind Is;
  std::array<const WordNode *, 3> In;
  uint32_t Number;
  llvm::Value *Source;
  WordCode *Code;
  /// Whether the scalar unit has it.
  bool Scalar;
  uint32_t MayBeSet;
  /// Of the new instructions that an input needs.
  Cost Price = {};
};

/// A node, or a number in a recipe's text, with C's operators.
class Word {
public:
  Word() = default;
  Word(const WordNode *Node) : Node(Node), Number(Node->Number) {}
  Word(uint32_t Number) : Number(Number) {}

  const WordNode *node() const { return Node; }
  bool isConstant() const { return !Node || Node->Is == WordNode::Constant; }
  uint32_t constant() const { return Number; }
  bool isScalar() const { return !Node || Node->Scalar; }

  friend Word operator&(Word A, Word B) { return make(WordNode::And, A, B); }
  friend Word operator|(Word A, Word B) { return make(WordNode::Or, A, B); }
  friend Word operator^(Word A, Word B) { return make(WordNode::Xor, A, B); }
  friend Word operator+(Word A, Word B) { return make(WordNode::Add, A, B); }
  friend Word operator-(Word A, Word B) { return make(WordNode::Sub, A, B); }
  friend Word operator*(Word A, Word B) { return make(WordNode::Mul, A, B); }
  friend Word operator<<(Word A, unsigned Amount) { return make(WordNode::Shl, A, Amount); }
  friend Word operator>>(Word A, unsigned Amount) { return make(WordNode::LShr, A, Amount); }
  friend Word operator~(Word A) { return A ^ ~0u; }

  /// One operand must be a node, unless C could compute the result. The result then is one too.
  static Word make(WordNode::Kind Is, Word A, Word B, std::optional<Word> C = std::nullopt,
                   uint32_t Number = 0);

private:
  const WordNode *Node = nullptr;
  uint32_t Number = 0;
};

class WordCode {
public:
  explicit WordCode(const Target &GPU) : GPU(GPU) {}

  const Target &GPU;

  /// \p Source is an i32.
  Word input(llvm::Value *Source, bool Uniform, Cost Price = {});

  /// The instructions that LLVM selects for \p Results.
  Cost costOf(llvm::ArrayRef<Word> Results) const;
  llvm::Value *emit(Word W, llvm::IRBuilderBase &Builder);

private:
  friend class Word;
  const WordNode *nodeOf(Word W);
  const WordNode *intern(WordNode New);

  using Key = std::tuple<WordNode::Kind, std::array<const WordNode *, 3>, uint32_t, llvm::Value *>;
  std::map<Key, WordNode> Nodes;
  llvm::DenseMap<const WordNode *, llvm::Value *> Emitted;
};

} // namespace wavefold
