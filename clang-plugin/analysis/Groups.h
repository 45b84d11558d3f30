// How many threads the code takes for a wave, as its lane and wave ids show.
#pragma once

#include "clang-plugin/analysis/Presence.h"

namespace wavefold {

/// Over all the ways into a function.
struct Grouping {
  /// On some way the ids count in 32s alone, in 64s alone, or in this GPU's waves alone.
  bool Of32 = false, Of64 = false, OfWave = false;
  /// On some way they count in several sizes.
  bool Mixed = false;
  /// On some way there are no ids.
  bool Unknown = false;
  /// Whether an id is named or used as one, and cannot be the index of a bit or into a tile.
  bool IsEvident = false;
  /// Whether the ids tell a wave's lanes apart, and not only the waves.
  bool HasLaneId = false;

  void add(const Grouping &Other);
  bool hasNoIds() const { return !Of32 && !Of64 && !OfWave && !Mixed; }
  bool isOnly32() const { return Of32 && !Of64 && !OfWave && !Mixed; }
  bool isAlways32() const { return isOnly32() && !Unknown; }
  bool isAlwaysWave() const { return OfWave && !Of32 && !Of64 && !Mixed && !Unknown; }
};

class Groups {
public:
  Groups(const CodeIndex &Index, const Values &Facts, const Evaluator &Counts, Reach &Waves,
         Presence &Present, const TargetSpecificText &Specific, unsigned WaveSize)
      : Index(Index), Facts(Facts), Counts(Counts), Waves(Waves), Present(Present),
        Specific(Specific), WaveSize(WaveSize) {}

  /// By the function's own ids or, if it has none, by those of its callers. Without either,
  /// by the length of its reductions.
  Grouping of(const Body &In);

  bool hasOwnIds(const Body &In) { return !ownIds(In).Unknown; }

private:
  struct Clues {
    Grouping Ids;
    bool NamesHalf = false, DividesByWave = false;
  };
  Grouping byIds(const Body &In);
  bool reducesOver32(const Body &In) const;
  Grouping ownIds(const Body &In);
  bool isUsedAsId(const Body &In, const clang::Expr &E) const;
  void addRows(const clang::BinaryOperator &Sum, Clues &Found) const;
  void addId(const Body &In, const clang::Expr &E, Clues &Found) const;

  const CodeIndex &Index;
  const Values &Facts;
  const Evaluator &Counts;
  Reach &Waves;
  Presence &Present;
  const TargetSpecificText &Specific;
  unsigned WaveSize, CallDepth = 0;
  llvm::DenseMap<const Body *, Grouping> Own, Inherited, Final;
};

} // namespace wavefold
