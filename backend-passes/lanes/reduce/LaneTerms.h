// The lane-term analysis: in a full wave, which term over the lanes' inputs does each lane hold?
// Terms that the operation's algebra makes equal get one number. So two programs agree in a lane, bit
// for bit, if it ends with the same number.
#pragma once

#include "backend-passes/lanes/Permutation.h"
#include "backend-passes/lanes/reduce/Combiner.h"
#include <map>

namespace wavefold {

/// In each of some lanes, x becomes op(x, x of its source), or just that other x.
struct LaneStep {
  /// ReadsAnything for the lanes that the step leaves alone or spoils.
  Permutation Sources;
  /// The lanes that it leaves alone.
  LaneMask Kept = 0;
  bool Combines = true;

  bool operator<(const LaneStep &Other) const {
    return std::tie(Sources, Kept, Combines) < std::tie(Other.Sources, Other.Kept, Other.Combines);
  }
};

struct LaneTerm {
  /// 0 if nothing is known.
  unsigned Number = 0;
  /// The lanes through which a value has passed on its way here.
  LaneMask Involved = 0;
};
using TermTable = std::array<LaneTerm, 64>;

class LaneTerms {
public:
  explicit LaneTerms(Algebra Laws);

  /// Each lane holds its own input.
  TermTable inputs() const;
  TermTable after(const LaneStep &Step, const TermTable &Before);

private:
  unsigned combine(unsigned A, unsigned B);

  /// The two operands' numbers, sorted, or for an associative operation all the inputs'.
  using Operands = std::vector<unsigned>;
  Algebra Laws;
  std::vector<Operands> ByNumber;
  std::map<Operands, unsigned> Numbers;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> Combined;
};

} // namespace wavefold
