#include "tools/report/Output.h"

#include "tools/report/RunSummary.h"
#include "tools/report/Totals.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::fixUTF8;

namespace wavefold::report {

static json::Object figuresOf(const FunctionCode &Code) {
  json::Object Whole, InnerLoops;
  for (auto [Info, Figure] : zip(Metrics, Code.Whole))
    Whole[Info.Key] = Figure;
  for (Metric Which : InstructionCounts)
    InnerLoops[Metrics[Which].Key] = Code.InnerLoops[Which];
  Whole["inner_loops"] = std::move(InnerLoops);
  return Whole;
}

static json::Array toJson(const std::set<Message> &Messages) {
  json::Array List;
  for (const Message &M : Messages)
    List.push_back(
        json::Object{{"file", fixUTF8(M.File)}, {"line", M.Line}, {"message", fixUTF8(M.Text)}});
  return List;
}

static json::Object toJson(const run::Verdict &Run) {
  json::Object Stock, Ours;
  for (const ExecutedCount &Count : executedCounts()) {
    Stock[Count.Key] = Count.Of(Run.Stock);
    Ours[Count.Key] = Count.Of(Run.Ours);
  }
  json::Object Result{{"verdict", Run.name()},
                      {"reason", fixUTF8(Run.Reason)},
                      {"launches", Run.Launches},
                      {"rewritten_instructions", Run.Rewritten},
                      {"reached_instructions", Run.Reached},
                      {"left_open", json::Array(Run.Open)},
                      {"stock", std::move(Stock)},
                      {"wavefold", std::move(Ours)}};
  auto Estimates = [](const assembly::Cycles &Taken) {
    return json::Object{{Metrics[Latency].Key, Taken.Latency}, {Metrics[Issue].Key, Taken.issue()}};
  };
  Result["full_waves"] = json::Object{{"stock", Estimates(Run.InFullWaves[0])},
                                      {"wavefold", Estimates(Run.InFullWaves[1])}};
  Result["worst_launch"] = json::Object{{"rise", Run.WorstRise}, {"launch", Run.WorstLaunch}};
  if (Run.Kind == run::Verdict::Differs) {
    Result["rules"] = json::Array(Run.Rules);
    Result["repeat"] = fixUTF8(Run.Repeat);
  }
  return Result;
}

static json::Value toJson(const Comparison &C) {
  json::Array Remarks, Regressions;
  for (const Remark &R : C.Remarks) {
    auto [Rule, Message] = StringRef(R.Text).split(": ");
    Remarks.push_back(json::Object{{"file", fixUTF8(R.File)},
                                   {"line", R.Line},
                                   {"rule", Rule},
                                   {"rewritten", R.Rewritten},
                                   {"message", Message},
                                   {"count", R.Count}});
  }
  for (const Regression &Worse : C.regressions())
    Regressions.push_back(Worse.Name);
  json::Object Result{{"file", fixUTF8(C.File)},       {"target", fixUTF8(C.Target)},
                      {"symbol", fixUTF8(C.Symbol)},   {"name", fixUTF8(C.name())},
                      {"kernel", C.Ours.IsKernel},     {"stock", figuresOf(C.Stock)},
                      {"wavefold", figuresOf(C.Ours)}, {"regressions", std::move(Regressions)},
                      {"remarks", std::move(Remarks)}};
  if (C.Run)
    Result["run"] = toJson(*C.Run);
  return Result;
}

static json::Value toJson(const Totals &Total) {
  json::Object Stock, Ours;
  for (Metric Which : Summable) {
    Stock[Metrics[Which].Key] = Total.Sum.Stock.Whole[Which];
    Ours[Metrics[Which].Key] = Total.Sum.Ours.Whole[Which];
  }
  return json::Object{{"file", fixUTF8(Total.Sum.File)}, {"target", fixUTF8(Total.Sum.Target)},
                      {"functions", Total.Functions},    {"changed", Total.Changed},
                      {"regressed", Total.Regressed},    {"stock", std::move(Stock)},
                      {"wavefold", std::move(Ours)}};
}

void writeJson(const Report &Found, raw_ostream &Out) {
  json::OStream Stream(Out, /*IndentSize=*/2);
  Stream.object([&] {
    Stream.attribute("format", 1);
    Stream.attribute("versions", json::Object{{"wavefold", WAVEFOLD_VERSION},
                                              {"compiler", fixUTF8(Found.Compiler)}});
    Stream.attribute("failures", json::Array(map_range(Found.Failures, fixUTF8)));
    Stream.attribute("warnings", toJson(Found.Warnings));
    Stream.attribute("shape_remarks", toJson(Found.ShapeRemarks));
    Stream.attributeArray("functions", [&] {
      for (const Comparison &C : Found.Functions)
        Stream.value(toJson(C));
    });
    Stream.attributeArray("files", [&] {
      for (const Totals &Total : totalsByFile(Found.Functions))
        Stream.value(toJson(Total));
    });
  });
  Out << "\n";
}

} // namespace wavefold::report
