#include "clang-plugin/checks/EditSet.h"

#include "clang-plugin/checks/IncludePlace.h"

using namespace llvm;

namespace wavefold {

std::optional<std::vector<TextEdit>> EditSet::add(ArrayRef<TextEdit> Fix) {
  std::vector<TextEdit> New;
  for (const TextEdit &Change : Fix) {
    auto After = ByOffset.lower_bound(Change.End);
    const TextEdit *Before = After == ByOffset.begin() ? nullptr : &std::prev(After)->second;
    if (!Before || Before->End <= Change.Begin)
      New.push_back(Change);
    else if (Before->Begin > Change.Begin || Before->End < Change.End)
      return std::nullopt;
  }
  for (const TextEdit &Change : New)
    ByOffset.emplace(Change.Begin, Change);
  return New;
}

std::optional<TextEdit> EditSet::missingInclude(StringRef Source) const {
  SmallVector<unsigned> Uses;
  for (const auto &[Offset, Change] : ByOffset)
    if (StringRef(Change.Text).contains_insensitive("wavefold"))
      Uses.push_back(Offset);
  std::optional<unsigned> Place =
      Uses.empty() ? std::nullopt : includePlace(Source, Uses.front(), Uses.back());
  if (!Place)
    return std::nullopt;
  return TextEdit{*Place, *Place, ("#include <wavefold/wave.hpp>" + Source.detectEOL()).str()};
}

std::vector<TextEdit> EditSet::finish(StringRef Source) const {
  std::vector<TextEdit> All;
  if (std::optional<TextEdit> Include = missingInclude(Source))
    All.push_back(*Include);
  llvm::append_range(All, llvm::make_second_range(ByOffset));
  llvm::sort(All, [](const TextEdit &A, const TextEdit &B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  });
  return All;
}

} // namespace wavefold
