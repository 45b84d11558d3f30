#include "tools/report/Output.h"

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
  return json::Object{{"file", fixUTF8(C.File)},       {"target", fixUTF8(C.Target)},
                      {"symbol", fixUTF8(C.Symbol)},   {"name", fixUTF8(C.name())},
                      {"kernel", C.Ours.IsKernel},     {"stock", figuresOf(C.Stock)},
                      {"wavefold", figuresOf(C.Ours)}, {"regressions", std::move(Regressions)},
                      {"remarks", std::move(Remarks)}};
}

void writeJson(const Report &Found, raw_ostream &Out) {
  json::OStream Stream(Out, /*IndentSize=*/2);
  Stream.object([&] {
    Stream.attribute("format", 1);
    Stream.attribute("failures", json::Array(map_range(Found.Failures, fixUTF8)));
    Stream.attribute("warnings", toJson(Found.Warnings));
    Stream.attribute("shape_remarks", toJson(Found.ShapeRemarks));
    Stream.attributeArray("functions", [&] {
      for (const Comparison &C : Found.Functions)
        Stream.value(toJson(C));
    });
  });
  Out << "\n";
}

} // namespace wavefold::report
