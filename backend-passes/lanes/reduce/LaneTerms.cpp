#include "backend-passes/lanes/reduce/LaneTerms.h"

using namespace llvm;

namespace wavefold {

LaneTerms::LaneTerms(Algebra Laws) : Laws(Laws), ByNumber(1) {
  for (const LaneTerm &Input : inputs()) {
    ByNumber.push_back({Input.Number});
    Numbers[ByNumber.back()] = Input.Number;
  }
}

TermTable LaneTerms::inputs() const {
  TermTable Table;
  for (auto [Lane, Term] : enumerate(Table))
    Term = {unsigned(Lane) + 1, laneBit(Lane)};
  return Table;
}

unsigned LaneTerms::combine(unsigned A, unsigned B) {
  if (!A || !B)
    return 0;
  auto [Known, IsFirstTime] = Combined.try_emplace({std::min(A, B), std::max(A, B)});
  if (!IsFirstTime)
    return Known->second;
  Operands Both = {std::min(A, B), std::max(A, B)};
  if (Laws != Algebra::Commutative) {
    Both.clear();
    std::merge(ByNumber[A].begin(), ByNumber[A].end(), ByNumber[B].begin(), ByNumber[B].end(),
               std::back_inserter(Both));
    if (Laws == Algebra::Idempotent)
      Both.erase(unique(Both), Both.end());
  }
  // More operands than lanes are no reduction, and would double with every step.
  if (Both.size() > std::tuple_size_v<TermTable>)
    return 0;
  auto [Entry, IsNew] = Numbers.try_emplace(Both, ByNumber.size());
  if (IsNew)
    ByNumber.push_back(std::move(Both));
  return Known->second = Entry->second;
}

TermTable LaneTerms::after(const LaneStep &Step, const TermTable &Before) {
  TermTable After = {};
  for (auto [Lane, Term, Own, Source] : enumerate(After, Before, Step.Sources))
    if (Step.Kept & laneBit(Lane))
      Term = Own;
    else if (Source >= 0)
      Term = {Step.Combines ? combine(Own.Number, Before[Source].Number) : Before[Source].Number,
              Before[Source].Involved | (Step.Combines ? Own.Involved : laneBit(Lane))};
  return After;
}

} // namespace wavefold
