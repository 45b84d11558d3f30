// Turns four terms, one for each byte of a word, into code on whole words.
#pragma once

#include "backend-passes/bits/Draft.h"
#include "backend-passes/packed/Expression.h"
#include "backend-passes/packed/Recipes.h"
#include "backend-passes/packed/Tables.h"
#include "backend-passes/packed/Terms.h"

namespace wavefold {

using Lanes = std::array<const Term *, 4>;

class Packer {
public:
  /// It reads the vectors in \p Kept as they are, and does not compute them again.
  Packer(Terms &Pool, const Expression &Old, Draft &Out,
         const llvm::SmallPtrSetImpl<llvm::Value *> &Kept)
      : Pool(Pool), Old(Old), Out(Out), Kept(Kept), Code(Out.GPU) {}

  std::optional<Word> pack(const Lanes &Bytes);

  /// Whether the code does more than move bits.
  bool computes() const { return Computes; }
  Cost costOf(llvm::ArrayRef<Word> Results) const { return Code.costOf(Results); }
  llvm::Value *emit(Word W) { return Code.emit(W, Out); }

  /// The vectors whose bytes the code computes again.
  llvm::SmallVector<llvm::Value *, 4> Recomputed;
  llvm::SmallVector<llvm::AllocaInst *, 1> LocalTables;

private:
  std::optional<Word> choose(const Lanes &Bytes);
  std::optional<Word> compute(const Lanes &Bytes);
  std::optional<std::array<const Term *, 3>> comparisonAs(const Term *Mask, ByteOp Op);
  std::optional<std::array<const Term *, 3>> operandsAs(const Term *Byte, const Term *Model);
  bool appendTable(const LookupTable &Table, llvm::SmallVectorImpl<Word> &In);

  /// A word with bits that the function already has.
  std::optional<Word> read(llvm::ArrayRef<Bit> Wanted);
  std::optional<Word> readSigned(llvm::ArrayRef<Bit> Wanted);
  Word inputFor(llvm::Value *V, Cost Price);

  Terms &Pool;
  const Expression &Old;
  Draft &Out;
  const llvm::SmallPtrSetImpl<llvm::Value *> &Kept;
  WordCode Code;
  std::map<Lanes, std::optional<Word>> Packed;
  std::map<Bits, std::optional<Word>> Read;
  llvm::DenseMap<const LookupTable *, llvm::SmallVector<llvm::LoadInst *, 4>> Loaded;
  bool Computes = false;
};

} // namespace wavefold
