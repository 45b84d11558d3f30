// wavefold-measure: prints the instruction counts of the examples and of rocPRIM's warp sums.
#include "tests/measure/Figures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace wavefold::test;
using wavefold::executor::Counts;

namespace {

cl::OptionCategory Category("wavefold-measure options");
cl::list<std::string>
    Names(cl::Positional, cl::cat(Category),
          cl::desc("[GPU ...] (default: those of gfx942, gfx1030 and gfx1201 that can be built)"));

const ExitOnError Check("wavefold-measure: error: ");

/// The counts of a wrong result mean nothing.
Figures rightOrExit(Expected<Figures> Measured, const Build &How) {
  Figures Kernels = Check(std::move(Measured));
  for (const KernelFigures &Kernel : Kernels)
    if (!Kernel.IsRight)
      Check(createStringError(Kernel.Name + " gave a wrong result in the build " + How.name()));
  return Kernels;
}

void printRow(ArrayRef<std::string> Cells) { outs() << "| " << join(Cells, " | ") << " |\n"; }

void printHeading(ArrayRef<std::string> Cells) {
  printRow(Cells);
  printRow(std::vector<std::string>(Cells.size(), "---"));
}

std::string change(uint64_t Before, uint64_t After) {
  return Before == After ? utostr(Before) : utostr(Before) + " → " + utostr(After);
}

enum Kind { Vector, Scalar, Lds, Memory, KindCount };

std::array<uint64_t, KindCount> byKind(const Counts &Total) {
  return {Total.Vector, Total.Scalar + Total.Branch, Total.Lds, Total.Memory};
}

void printExamples(ArrayRef<Gpu> Targets) {
  printHeading({"Example", "GPU", "Vector", "Scalar", "LDS", "Memory", "Vector run", "Scalar run",
                "LDS run", "Memory run", "VGPRs", "Occupancy"});
  for (const Gpu &Target : Targets) {
    auto Measure = [](const Build &How) { return rightOrExit(measureExamples(How), How); };
    for (auto [Before, After] : zip_equal(Measure({Target, Stock}), Measure({Target, Plugin}))) {
      std::vector<std::string> Cells = {Before.Name, Target.name()};
      for (auto Which : {&KernelFigures::Static, &KernelFigures::Executed})
        for (auto [Old, New] : zip_equal(byKind(Before.*Which), byKind(After.*Which)))
          Cells.push_back(change(Old, New));
      for (auto Which : {&KernelFigures::Vgprs, &KernelFigures::Occupancy})
        Cells.push_back(change(Before.*Which, After.*Which));
      printRow(Cells);
    }
  }
}

/// The kernels have no loop, so a wave runs each instruction once.
void printRocPrim(ArrayRef<Gpu> Targets) {
  printHeading({"rocPRIM", "GPU", "Vector", "Vector, its DPP", "LDS", "LDS, its DPP", "Scalar",
                "Scalar, its DPP"});
  for (const Gpu &Target : Targets) {
    // rocPRIM 5 knows no later GPU, and no rocPRIM knows RDNA in wave64.
    if (Target.generation() > 10 || !Target.hasDefaultWaveSize())
      continue;
    auto Measure = [&](Compiler With, RocPrimVersion Version) {
      return rightOrExit(measureRocPrim({Target, With}, Version), {Target, With});
    };
    for (auto [Before, After, Dpp] : zip_equal(Measure(Stock, RocPrimVersion::Shuffles),
                                               Measure(Plugin, RocPrimVersion::Shuffles),
                                               Measure(Stock, RocPrimVersion::Dpp))) {
      std::vector<std::string> Cells = {Before.Name, Target.name()};
      for (Kind Which : {Vector, Lds, Scalar})
        Cells.insert(Cells.end(),
                     {change(byKind(Before.Executed)[Which], byKind(After.Executed)[Which]),
                      utostr(byKind(Dpp.Executed)[Which])});
      printRow(Cells);
    }
  }
}

} // namespace

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Count, Arguments, "Counts instructions, stock against wavefold.\n");
  for (const std::string &Name : Names)
    if (gpusNamed(Name).empty())
      Check(createStringError("cannot build for '" + Name + "'; the GPUs are " +
                              join(map_range(allGpus(), std::mem_fn(&Gpu::name)), ", ")));
  std::vector<Gpu> Targets = gpusNamed(Names.empty() ? "gfx942 gfx1030 gfx1201" : join(Names, " "));

  outs() << "LLVM " LLVM_VERSION_STRING ", stock → with wavefold. These are counts, not times.\n\n";
  printExamples(Targets);
  outs() << "\n";
  printRocPrim(Targets);
}
