#include "tests/measure/Figures.h"

#include "examples/problems/compact.h"
#include "examples/problems/dequantize.h"
#include "examples/problems/fft_reorder.h"
#include "examples/problems/int4_gemv.h"
#include "examples/problems/quantized_dot.h"
#include "examples/problems/scan.h"
#include "examples/problems/softmax.h"
#include "examples/problems/spmv.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace llvm;

namespace wavefold::test {
namespace {

/// Measures the kernels of one file. After a failure it does nothing more.
class Meter {
public:
  Meter(StringRef Path, Build How) : WaveSize(How.Target.WaveSize) {
    How.Flags.emplace_back("-Rpass-analysis=kernel-resource-usage");
    Failure = toString(compile(Source::file(Path), How, &Remarks).moveInto(Code));
  }

  /// A problem is a class like those in examples/problems/.
  template <class Problem> void measure(Problem Posed) {
    Results.emplace_back().Name = Posed.name;
    Posed.solve([&](unsigned Grid, unsigned Block,
                    auto &...Arguments) { launch({Grid, Block}, {Arguments...}); },
                WaveSize);
    Results.back().IsRight = Posed.is_solved();
  }

  Expected<Figures> finish() {
    if (!Failure.empty())
      return createStringError(Failure);
    return std::move(Results);
  }

private:
  void launch(const Launch &Shape, ArrayRef<executor::Argument> Arguments) {
    if (!Failure.empty())
      return;
    KernelFigures &Result = Results.back();
    std::string Symbol = symbolOf(Result.Name);
    if (Error Stopped = executor::run(Code, Symbol, Shape, Arguments).moveInto(Result.Executed)) {
      Failure = Result.Name + ": " + toString(std::move(Stopped));
      return;
    }
    Result.Static = staticCounts(Code, Code.kernels().at(Symbol));
    Result.Vgprs = resource(Symbol, " VGPRs: ");
    Result.Occupancy = resource(Symbol, "Occupancy [waves/SIMD]: ");
    Result.Scratch = resource(Symbol, "ScratchSize [bytes/lane]: ");
  }

  std::string symbolOf(const std::string &Name) const {
    for (StringRef Symbol : Code.kernels().keys())
      if (Symbol.starts_with("_Z" + utostr(Name.size()) + Name))
        return Symbol.str();
    return Name;
  }

  unsigned resource(const std::string &Symbol, StringRef Label) {
    StringRef OfKernel = StringRef(Remarks).split("Function Name: " + Symbol + " ").second;
    unsigned Figure = 0;
    if (!to_integer(OfKernel.split(Label).second.take_while(isDigit), Figure))
      Failure = "the compiler gave no '" + Label.trim().str() + "' for " + Symbol;
    return Figure;
  }

  unsigned WaveSize;
  CodeObject Code;
  std::string Remarks, Failure;
  Figures Results;
};

enum Algorithm { Reduce, AllReduce, InclusiveScan };

/// One wave of a kernel of rocprim.hip.
template <class T> struct WarpProblem {
  WarpProblem(const char *Name, Algorithm Kind) : name(Name), Kind(Kind) {}

  template <class Launcher> void solve(Launcher Start, unsigned WaveSize) {
    for (uint32_t Word : random_source().words(WaveSize))
      In.push_back(Word % 1000);
    Out.resize(WaveSize);
    Start(1, WaveSize, Out, In);
  }

  bool is_solved() const {
    std::vector<T> Sums(In.size());
    std::partial_sum(In.begin(), In.end(), Sums.begin());
    if (Kind == InclusiveScan)
      return Out == Sums;
    return Kind == Reduce ? Out[0] == Sums.back() : Out == std::vector<T>(In.size(), Sums.back());
  }

  const char *name;
  Algorithm Kind;
  std::vector<T> In, Out;
};

} // namespace

Expected<Figures> measureExamples(const Build &How) {
  constexpr unsigned Scale = 1;
  Meter Examples("examples/all.hip", How);
  Examples.measure(softmax_problem(Scale));
  Examples.measure(compact_problem(Scale));
  Examples.measure(spmv_problem(Scale));
  Examples.measure(dequantize_problem(Scale));
  Examples.measure(quantized_dot_problem(Scale));
  Examples.measure(int4_gemv_problem(Scale));
  Examples.measure(fft_reorder_problem(Scale));
  Examples.measure(scan_problem(Scale));
  return Examples.finish();
}

Expected<Figures> measureRocPrim(Build How, RocPrimVersion Version) {
  if (Version == RocPrimVersion::Shuffles)
    How.Flags.insert(How.Flags.end(), {"-DROCPRIM_DISABLE_DPP", "-DROCPRIM_DETAIL_USE_DPP=false"});
  Meter Kernels("tests/measure/rocprim.hip", How);
  Kernels.measure(WarpProblem<int>("reduce_int", Reduce));
  Kernels.measure(WarpProblem<float>("reduce_float", Reduce));
  Kernels.measure(WarpProblem<int>("all_reduce_int", AllReduce));
  Kernels.measure(WarpProblem<float>("all_reduce_float", AllReduce));
  Kernels.measure(WarpProblem<int>("scan_int", InclusiveScan));
  Kernels.measure(WarpProblem<float>("scan_float", InclusiveScan));
  return Kernels.finish();
}

} // namespace wavefold::test
