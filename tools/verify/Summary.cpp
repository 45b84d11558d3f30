#include "tools/verify/Summary.h"

#include "tools/Percent.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace wavefold::runtime;
using wavefold::executor::Counts;

namespace wavefold::verify {
namespace {

constexpr const char *Caveat =
    "These are counts of executed instructions, once for each wave. They are not times.";

struct Figure {
  StringRef Heading, Key;
  uint64_t Value;
};

using Figures = std::array<Figure, 10>;

Figures figuresOf(const Counts &Executed) {
  return {{{"vector", "vector", Executed.Vector},
           {"scalar", "scalar", Executed.Scalar},
           {"LDS", "lds", Executed.Lds},
           {"memory", "memory", Executed.Memory},
           {"wait states", "wait_states", Executed.WaitStates},
           {"LDS trips", "lds_round_trips", Executed.LdsRoundTrips},
           {"barriers", "barriers", Executed.Barriers},
           {"cost", "cost", Executed.cost()},
           {"latency", "latency_cycles", Executed.Estimate.Latency},
           {"issue", "issue_cycles", Executed.Estimate.issue()}}};
}

json::Object toJson(const Counts &Executed) {
  json::Object Result;
  for (const Figure &Each : figuresOf(Executed))
    Result[Each.Key] = Each.Value;
  return Result;
}

} // namespace

void writeTable(const Results &Found, bool Compared, raw_ostream &Out) {
  auto Ended =
      make_filter_range(Found.Kernels, [](const auto &Each) { return Each.second.Launches; });
  if (Ended.empty())
    return;
  std::array<unsigned, std::tuple_size_v<Figures>> Widths{};
  for (const auto &[Symbol, Kernel] : Ended)
    for (const Counts &Executed : {Kernel.Program, Kernel.Against})
      for (auto [Width, Each] : zip_equal(Widths, figuresOf(Executed)))
        Width = std::max<size_t>({Width, 7, Each.Heading.size(), utostr(Each.Value).size()});
  auto Row = [&](StringRef Label, auto Cell) {
    Out << "  " << left_justify(Label, 7);
    for (auto [Column, Width] : enumerate(Widths))
      Out << "  " << right_justify(Cell(Column), Width);
    Out << '\n';
  };

  for (const auto &[Symbol, Kernel] : Ended) {
    Out << '\n'
        << demangle(Symbol) << ": " << Kernel.Launches
        << (Kernel.Launches == 1 ? " launch" : " launches");
    if (Kernel.DifferingLaunches != 0)
      Out << ", " << Kernel.DifferingLaunches << " with a difference";
    if (Kernel.UncomparedLaunches != 0)
      Out << ", " << Kernel.UncomparedLaunches << " not compared";
    if (Kernel.ShortenedLaunches != 0)
      Out << ", " << Kernel.ShortenedLaunches << " cut short";
    Out << '\n';
    bool HasBoth = Compared && Kernel.UncomparedLaunches == 0;
    auto Ours = figuresOf(Kernel.Program), Theirs = figuresOf(Kernel.Against);
    Row("", [&](size_t Column) { return Ours[Column].Heading; });
    if (HasBoth)
      Row("against", [&](size_t Column) { return utostr(Theirs[Column].Value); });
    Row("program", [&](size_t Column) { return utostr(Ours[Column].Value); });
    if (HasBoth)
      Row("change",
          [&](size_t Column) { return percentChange(Theirs[Column].Value, Ours[Column].Value); });
  }
  Out << '\n'
      << Caveat
      << "\nThe cost is vector + 2 x (LDS + memory). Latency and issue are estimates in "
         "cycles.\nThe code is that for "
      << Found.Gpu << ".\n";
}

void writeJson(const Results &Found, bool Compared, raw_ostream &Out) {
  auto Text = [](StringRef Bytes) {
    return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
  };
  json::Array Kernels, Errors;
  for (const auto &[Symbol, Kernel] : Found.Kernels) {
    if (Kernel.Launches == 0)
      continue;
    json::Object Entry{
        {"symbol", Text(Symbol)},      {"name", Text(demangle(Symbol))},
        {"launches", Kernel.Launches}, {"shortened_launches", Kernel.ShortenedLaunches},
        {"races", Kernel.Races},       {"program", toJson(Kernel.Program)}};
    if (Compared) {
      Entry["against"] = toJson(Kernel.Against);
      Entry["uncompared_launches"] = Kernel.UncomparedLaunches;
      Entry["differing_launches"] = Kernel.DifferingLaunches;
    }
    Kernels.push_back(std::move(Entry));
  }
  for (const std::string &Each : Found.Errors)
    Errors.push_back(Text(Each));
  json::OStream(Out, /*IndentSize=*/2)
      .value(json::Object{{"format", 1},
                          {"note", Caveat},
                          {"gpu", Text(Found.Gpu)},
                          {"status", int(Found.Worst)},
                          {"errors", std::move(Errors)},
                          {"kernels", std::move(Kernels)}});
  Out << '\n';
}

} // namespace wavefold::verify
