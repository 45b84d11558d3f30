#include "tools/report/Ranking.h"

using namespace llvm;

namespace wavefold::report {

std::vector<Function> groupByFunction(ArrayRef<Comparison> Results) {
  MapVector<std::pair<StringRef, StringRef>, Function> Functions;
  for (const Comparison &C : Results)
    Functions[{C.File, C.Symbol}].push_back(&C);
  auto All = make_second_range(Functions);
  return {All.begin(), All.end()};
}

static bool isChanged(const Function &F) { return any_of(F, std::mem_fn(&Comparison::isChanged)); }

static std::tuple<int64_t, int64_t, bool> sizeOfChange(const Function &F) {
  int64_t InCost = 0, InScalar = 0;
  for (const Comparison *C : F) {
    InCost += std::abs(C->growth(Cost) + C->growth(Cost, &FunctionCode::InnerLoops));
    InScalar += std::abs(C->growth(Scalar));
  }
  return {InCost, InScalar, isChanged(F)};
}

void sortByChange(std::vector<Function> &Functions) {
  std::multimap<decltype(sizeOfChange({})), Function, std::greater<>> BySize;
  for (const Function &F : Functions)
    BySize.emplace(sizeOfChange(F), F);
  copy(make_second_range(BySize), Functions.begin());
}

std::vector<Function> changedMost(std::vector<Function> Functions) {
  erase_if(Functions, std::not_fn(isChanged));
  sortByChange(Functions);
  std::map<std::pair<StringRef, std::string>, unsigned> InstancesSeen;
  std::multimap<unsigned, Function> ByTurn;
  for (const Function &F : Functions)
    ByTurn.emplace(InstancesSeen[{F.front()->File, F.front()->baseName()}]++, F);

  std::vector<Function> Chosen;
  for (const Function &F : make_second_range(ByTurn))
    if (Chosen.size() < DetailedFunctions)
      Chosen.push_back(F);
  sortByChange(Chosen);
  return Chosen;
}

} // namespace wavefold::report
