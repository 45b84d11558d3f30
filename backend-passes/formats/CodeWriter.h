// The steps that the recipes for small codes share. Each is written once for a batch of codes.
#pragma once

#include "backend-passes/formats/ValueTable.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

namespace wavefold {

class CodeWriter : public llvm::IRBuilder<> {
public:
  /// All codes have \p Width bits. Every code is first combined with \p Flip by an xor.
  CodeWriter(llvm::Instruction *Before, unsigned Width, uint32_t Flip)
      : IRBuilder(Before), Width(Width), Flip(Flip) {}

  /// A byte of a word.
  struct Place {
    llvm::Value *Word;
    unsigned Byte;
  };
  /// Where the code stands alone in a byte, at the bottom. With \p AtTop it stands at the top, above anything.
  Place byteOf(const CodeField &Code, bool AtTop = false);
  /// The source's word, shifted right by \p Shift, or left if that is negative.
  llvm::Value *shifted(const CodeField &Code, int Shift);
  /// Whether one shift of one word puts the two codes in the same bits of its two halves.
  static bool areHalvesOfWord(const CodeField &Low, const CodeField &High);

  llvm::Value *perm(llvm::Value *High, llvm::Value *Low, uint32_t Selector);
  /// A copy that LLVM does not take apart again.
  llvm::Value *opaque(llvm::Value *Word);
  llvm::Value *asPair(llvm::Type *Of, llvm::Value *Word) {
    return CreateBitCast(Word, llvm::FixedVectorType::get(Of, 2));
  }
  llvm::Value *pairOf(llvm::Value *Low, llvm::Value *High);

  const unsigned Width;
  const uint32_t Flip;

private:
  enum Kinds { Shifted, Cleaned, Hidden };
  llvm::Value *once(std::tuple<Kinds, llvm::Value *, unsigned, int> Key,
                    llvm::function_ref<llvm::Value *()> Write);

  std::map<std::tuple<Kinds, llvm::Value *, unsigned, int>, llvm::Value *> Written;
};

inline constexpr uint32_t EachByte = 0x01010101, EachHalf = 0x00010001;
/// In the selector of v_perm_b32.
inline constexpr uint32_t ZeroByte = 12;

} // namespace wavefold
