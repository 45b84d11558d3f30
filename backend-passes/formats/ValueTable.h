// A value that depends on at most eight neighbouring bits of one word, its code, has at most 256 results.
// Folding its instructions for each, branches included, gives its table.
#pragma once

#include "backend-passes/formats/Decision.h"
#include "llvm/IR/Constants.h"

namespace wavefold {

/// A scalar, with Index 0, or an element of a vector.
struct Element {
  llvm::Value *Of;
  unsigned Index = 0;
};

inline unsigned elementsOf(const llvm::Value &V) {
  auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(V.getType());
  return Vector ? Vector->getNumElements() : 1;
}

/// Some bits of the Word-th word of Source. A constant has no source.
struct CodeField {
  llvm::Value *Source = nullptr;
  unsigned Word = 0;
  uint32_t Mask = 0;

  unsigned offset() const { return llvm::countr_zero(Mask); }
  unsigned width() const { return llvm::bit_width(Mask) - offset(); }
};

/// The bits of the result, for each code.
using ValueTable = std::vector<uint32_t>;

class ValueTables {
public:
  ValueTables(const llvm::Function &F, const llvm::DominatorTree &Dominators)
      : F(F), Dominators(Dominators) {}

  std::optional<CodeField> codeOf(Element X);
  /// None if the hardware may give other bits than LLVM's folding does, as for a NaN.
  std::optional<ValueTable> tableOf(Element X, const CodeField &Code);
  /// The bits of \p X if that word of the source holds \p Word, and \p X depends on nothing else.
  std::optional<uint64_t> evaluate(Element X, const CodeField &Code, uint32_t Word);

  /// Null if the phi's branches cannot be followed.
  const Decision *decisionOf(llvm::PHINode &Phi);

private:
  std::optional<CodeField> fieldOf(Element X, uint64_t Demanded, unsigned Depth);
  std::optional<CodeField> fieldOfOperands(llvm::Instruction &I, unsigned Index, uint64_t Demanded,
                                           unsigned Depth);
  llvm::Constant *valueOf(Element X, unsigned Depth);
  llvm::Constant *fold(llvm::Instruction &I, unsigned Index, unsigned Depth);
  llvm::Constant *foldLoad(llvm::LoadInst &Load, unsigned Depth);
  bool isAsOnHardware(const llvm::Instruction &I, llvm::ArrayRef<llvm::Constant *> Operands,
                      llvm::Constant *Result) const;

  const llvm::Function &F;
  const llvm::DominatorTree &Dominators;
  llvm::DenseMap<std::tuple<llvm::Value *, unsigned, uint64_t>, std::optional<CodeField>> Fields;
  llvm::DenseMap<const llvm::BasicBlock *, std::unique_ptr<Decision>> Decisions;

  // During one evaluation.
  CodeField Given;
  uint32_t GivenWord = 0;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, llvm::Constant *> Values;
};

/// Goes back through what only moves a whole element.
Element originOf(Element X);
/// The table that \p Load reads, if it is a constant, with the values that index it.
llvm::GlobalVariable *
constantTableOf(llvm::LoadInst &Load,
                llvm::SmallVectorImpl<std::pair<llvm::Value *, int64_t>> &Indices, int64_t &Offset);
/// Whether LLVM's folding of \p I, on each element, is known.
bool isFoldable(const llvm::Instruction &I);

} // namespace wavefold
