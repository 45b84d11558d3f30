// The instructions that compute a value, as they stand before a rewrite.
#pragma once

#include "backend-passes/bits/BitSources.h"
#include "backend-passes/bits/Cost.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace wavefold {

class Expression {
public:
  Expression(llvm::Instruction &Root, BitSources &Sources, const llvm::UniformityInfo &Uniformity);

  /// The root and the instructions of its block that nothing else needs, users first.
  llvm::SmallVector<llvm::Instruction *> dying() const;
  /// Whether only the root needed \p V when the expression was found.
  bool isPrivate(const llvm::Value &V) const { return Private.contains(&V); }

  /// The phis that it reads, and those that read it.
  llvm::SmallVector<llvm::PHINode *> phis() const;

  /// Whether the root is poison if \p V is. If not, V may be poison in a program that is right, as
  /// in the other arm of a select or a byte that nobody reads, and must not reach other bytes.
  bool poisonsRoot(const llvm::Value &V) const { return PoisoningRoot.contains(&V); }
  /// Whether new code may rely on all that the analyses know of the source \p V.
  bool mayBeRead(llvm::Value &V) const;

  /// One of the expression's values that has just these 32 bits, and can stand for them.
  llvm::Value *wordWith(llvm::ArrayRef<Bit> Wanted) const;
  /// What it takes to have the bytes of \p V together.
  Cost costOfPacking(const llvm::Value &V) const;

private:
  llvm::Instruction &Root;
  BitSources &Sources;
  const llvm::UniformityInfo &Uniformity;
  llvm::SmallSetVector<llvm::Value *, 32> Values;
  llvm::SmallPtrSet<const llvm::Value *, 32> Private, PoisoningRoot;
};

/// Whether LLVM gives each byte of \p V a register, and must pack them to make a word.
bool isUnpacked(const llvm::Value &V);

/// Whether \p U takes a vector of bytes as whole words.
bool takesWords(const llvm::User *U);

} // namespace wavefold
