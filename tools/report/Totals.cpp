#include "tools/report/Totals.h"

#include "tools/Percent.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace wavefold::report {

void Totals::add(const Comparison &C) {
  Sum.Target = C.Target;
  ++Functions;
  Changed += C.isChanged();
  Regressed += C.isRegressed();
  for (auto Build : {&Comparison::Stock, &Comparison::Ours})
    for (Scope In : {&FunctionCode::Whole, &FunctionCode::InnerLoops})
      for (Metric Which : Summable)
        if (std::optional<uint64_t> &Total = (Sum.*Build.*In)[Which])
          *Total += *(C.*Build.*In)[Which];
}

static std::vector<Totals> totalsOf(ArrayRef<Comparison> Results, bool ByFile) {
  MapVector<std::pair<StringRef, StringRef>, Totals> Parts;
  for (const Comparison &C : Results) {
    StringRef File = ByFile ? StringRef(C.File) : "";
    Totals &Total = Parts[{File, C.Target}];
    Total.Sum.File = File;
    Total.add(C);
  }
  auto All = make_second_range(Parts);
  return {All.begin(), All.end()};
}

std::vector<Totals> totalsByTarget(ArrayRef<Comparison> Results) {
  return totalsOf(Results, /*ByFile=*/false);
}

std::vector<Totals> totalsByFile(ArrayRef<Comparison> Results) {
  return totalsOf(Results, /*ByFile=*/true);
}

std::vector<std::vector<std::string>> tableOfFiles(ArrayRef<Comparison> Results) {
  std::vector<Totals> Files = totalsByFile(Results);
  if (all_of(Files, [&](const Totals &Each) { return Each.Sum.File == Files.front().Sum.File; }))
    return {};
  erase_if(Files, [](const Totals &Each) { return Each.Changed == 0; });
  std::vector<std::vector<std::string>> Rows = {
      {"file", "target", "functions", "changed", "regressed"}};
  for (Metric Which : {Cost, Latency, Issue})
    Rows.back().push_back(Metrics[Which].Heading.str());
  for (const auto &[Sum, Functions, Changed, Regressed] : Files) {
    Rows.push_back({Sum.File, Sum.Target, utostr(Functions), utostr(Changed), utostr(Regressed)});
    for (Metric Which : {Cost, Latency, Issue})
      Rows.back().push_back(percentChange(*Sum.Stock.Whole[Which], *Sum.Ours.Whole[Which]));
  }
  return Rows;
}

std::vector<Refusal> commonestRefusals(ArrayRef<Comparison> Results) {
  constexpr size_t Few = 5;
  std::map<StringRef, std::set<std::pair<StringRef, StringRef>>> FunctionsByText;
  for (const Comparison &C : Results)
    for (const Remark &R : C.Remarks)
      if (!R.Rewritten)
        FunctionsByText[R.Text].emplace(C.File, C.Symbol);
  std::vector<Refusal> Refusals;
  Refusals.reserve(FunctionsByText.size());
  for (const auto &[Text, Functions] : FunctionsByText)
    Refusals.push_back({Text, Functions.size()});
  sort(Refusals, [](const Refusal &A, const Refusal &B) {
    return std::tie(B.Functions, A.Text) < std::tie(A.Functions, B.Text);
  });
  Refusals.resize(std::min(Refusals.size(), Few));
  return Refusals;
}

} // namespace wavefold::report
