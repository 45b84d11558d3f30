#include "backend-passes/lanes/reduce/LaneTerms.h"

#include <gtest/gtest.h>

namespace wavefold {
namespace {

/// The term in lane 0 after a butterfly of these distances.
unsigned afterButterfly(LaneTerms &Terms, std::initializer_list<int> Distances) {
  TermTable Table = Terms.inputs();
  for (int Distance : Distances) {
    LaneStep Step;
    for (auto [Lane, Source] : llvm::enumerate(Step.Sources))
      Source = Lane ^ Distance;
    Table = Terms.after(Step, Table);
  }
  return Table[0].Number;
}

TEST(LaneTerms, AFloatSumKeepsItsBrackets) {
  LaneTerms Terms(Algebra::Commutative);
  EXPECT_EQ(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {1, 3}));
  EXPECT_NE(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {2, 1}));
}

TEST(LaneTerms, AnIntegerSumCountsEachInput) {
  LaneTerms Terms(Algebra::Associative);
  EXPECT_EQ(afterButterfly(Terms, {1, 2, 4}), afterButterfly(Terms, {4, 2, 1}));
  EXPECT_NE(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {1, 2, 2}));
  EXPECT_NE(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {1, 4}));
}

TEST(LaneTerms, AMaximumIgnoresRepeats) {
  LaneTerms Terms(Algebra::Idempotent);
  EXPECT_EQ(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {2, 1, 2}));
  EXPECT_NE(afterButterfly(Terms, {1, 2}), afterButterfly(Terms, {1, 1}));
}

} // namespace
} // namespace wavefold
