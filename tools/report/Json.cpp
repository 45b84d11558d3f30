#include "tools/report/Output.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace wavefold::report {

static json::Object figuresOf(const FunctionCode &Code) {
  json::Object Figures;
  for (auto [Info, Figure] : zip(Metrics, Code.Figures))
    Figures[Info.Key] = Figure;
  return Figures;
}

static json::Value toJson(const Comparison &C) {
  json::Array Remarks;
  for (const Remark &R : C.Remarks) {
    auto [Rule, Message] = StringRef(R.Text).split(": ");
    Remarks.push_back(json::Object{{"file", R.File},
                                   {"line", R.Line},
                                   {"rule", Rule},
                                   {"rewritten", R.Rewritten},
                                   {"message", Message},
                                   {"count", R.Count}});
  }
  return json::Object{{"file", C.File},
                      {"target", C.Target},
                      {"symbol", C.Symbol},
                      {"name", C.name()},
                      {"kernel", C.Ours.IsKernel},
                      {"stock", figuresOf(C.Stock)},
                      {"wavefold", figuresOf(C.Ours)},
                      {"regressions", C.regressions()},
                      {"remarks", std::move(Remarks)}};
}

void writeJson(const Report &Found, raw_ostream &Out) {
  json::OStream Stream(Out, /*IndentSize=*/2);
  Stream.object([&] {
    Stream.attribute("format", 1);
    Stream.attribute("failures", Found.Failures);
    Stream.attributeArray("functions", [&] {
      for (const Comparison &C : Found.Functions)
        Stream.value(toJson(C));
    });
  });
  Out << "\n";
}

} // namespace wavefold::report
