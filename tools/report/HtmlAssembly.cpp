#include "tools/report/HtmlAssembly.h"

#include "tools/report/Alignment.h"
#include "tools/report/Escaped.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavefold::report {
namespace {

constexpr size_t RoomInBytes = 1'000'000;
/// The matching lines that stay on each side of a change.
constexpr size_t ContextLines = 4;

void writeSide(ArrayRef<AlignedRow> Rows, StringRef AlignedRow::*Side, StringRef Mark, bool ShowAll,
               raw_ostream &Out) {
  auto Write = [&](ArrayRef<AlignedRow> Run) {
    for (const AlignedRow &Row : Run)
      Out << Escaped{Row.*Side} << "\n";
  };
  // A browser drops the first line break.
  Out << "<pre>\n";
  while (!Rows.empty()) {
    bool Matches = Rows.front().Matches;
    auto Run = Rows.take_while([&](const AlignedRow &Row) { return Row.Matches == Matches; });
    Rows = Rows.drop_front(Run.size());
    if (!Matches) {
      auto Lines = Run.take_until([&](const AlignedRow &Row) { return (Row.*Side).empty(); });
      Out << "<" << Mark << ">";
      Write(Lines);
      Out << "</" << Mark << ">";
      Write(Run.drop_front(Lines.size()));
    } else if (!ShowAll && Run.size() > 4 * ContextLines) {
      Write(Run.take_front(ContextLines));
      Out << "<i>" << Run.size() - 2 * ContextLines << " matching lines</i>\n";
      Write(Run.take_back(ContextLines));
    } else {
      Write(Run);
    }
  }
  Out << "</pre>";
}

std::string render(const Comparison &C, bool ShowAll) {
  std::vector<AlignedRow> Rows = align(C.Stock.Lines, C.Ours.Lines);
  std::string Html;
  raw_string_ostream Out(Html);
  Out << "<div class=sides><b>stock Clang</b><b>with wavefold</b>";
  writeSide(Rows, &AlignedRow::Left, "del", ShowAll, Out);
  writeSide(Rows, &AlignedRow::Right, "ins", ShowAll, Out);
  Out << "</div>";
  return Html;
}

SetVector<const Comparison *> inOrderOfInterest(ArrayRef<Function> Sorted) {
  SetVector<const Comparison *> Order;
  std::vector<Function> Regressed = Sorted.vec();
  for (Function &F : Regressed)
    erase_if(F, std::not_fn(std::mem_fn(&Comparison::isRegressed)));
  // The regressed instances of one template could fill the page, so only a few of them come first.
  constexpr size_t Few = 3;
  std::vector<Function> FirstRegressed = changedMost(Regressed);
  FirstRegressed.resize(std::min(FirstRegressed.size(), Few));
  for (const auto &Chosen : {FirstRegressed, changedMost(Sorted), Regressed})
    for (const Function &F : Chosen)
      Order.insert(F.begin(), F.end());
  for (const Function &F : Sorted)
    Order.insert(F.begin(), F.end());
  return Order;
}

} // namespace

DenseMap<const Comparison *, std::string> renderAssembly(ArrayRef<Function> Sorted, bool ShowAll) {
  // Each try takes an alignment, and a large project has thousands of functions.
  constexpr unsigned MaxMisfits = 50;
  DenseMap<const Comparison *, std::string> Rendered;
  size_t Used = 0;
  unsigned Misfits = 0;
  for (const Comparison *C : inOrderOfInterest(Sorted)) {
    if (!ShowAll && (!C->isChanged() || Misfits == MaxMisfits))
      continue;
    std::string Html = render(*C, ShowAll);
    if (!ShowAll && Used + Html.size() > RoomInBytes) {
      ++Misfits;
      continue;
    }
    Used += Html.size();
    Rendered[C] = std::move(Html);
  }
  return Rendered;
}

} // namespace wavefold::report
