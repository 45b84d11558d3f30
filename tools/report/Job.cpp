#include "tools/report/Job.h"

#include "tools/HipCommand.h"
#include "tools/report/Remarks.h"
#include "tools/report/Runs.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace wavefold::report {

bool Job::isOptimised() const {
  auto Last = find_if(reverse(Flags), [](StringRef Flag) { return Flag.starts_with("-O"); });
  return Last != Flags.rend() && *Last != "-O0";
}

std::string Job::pathFromHere(const std::string &Path) const {
  return Path.empty() || sys::fs::equivalent(Directory, ".") ? Path : pathFrom(Directory, Path);
}

Expected<Outcome> Job::run(const Settings &Chosen, Progress &Status,
                           std::vector<std::string> &Headers) const {
  const Compiler Clang(*this, Chosen.Clang, Headers);
  TemporaryFile StockAssembly("s"), OurAssembly("s"), Record("yaml"), Types("json");
  std::vector<std::string> More = {"-Xclang", "-opt-record-file",   "-Xclang", Record.path(),
                                   "-Xclang", "-opt-record-passes", "-Xclang", "wavefold"};
  // Or else a remark's path would start where it parts from the build folder's.
  More.emplace_back("-fdebug-compilation-dir=.");
  if (Chosen.Seed)
    More.push_back("-fplugin-arg-wavefold-signatures=" + Types.path());

  std::string Printed;
  StringMap<std::vector<Remark>> Remarks;
  if (Error Failure = Clang.buildStock(StockAssembly).takeError())
    return Failure;
  if (Error Failure = Clang.buildWithPlugin(OurAssembly, More).moveInto(Printed))
    return Failure;
  if (Error Failure = parseRemarks(Record.read()).moveInto(Remarks))
    return Failure;

  assembly::Listing Stock = assembly::parseListing(StockAssembly.read()),
                    Ours = assembly::parseListing(OurAssembly.read());

  Outcome Result{{}, parseMessages(Printed)};
  for (Message &Said : Result.Messages)
    Said.File = pathFromHere(Said.File);
  for (auto &InFunction : Remarks)
    for (Remark &Said : InFunction.second)
      Said.File = pathFromHere(Said.File);

  auto LastWaveFlag =
      find_if(reverse(Flags), [](StringRef Flag) { return Flag.ends_with("wavefrontsize64"); });
  const assembly::TimingModel Gpu(
      Target, LastWaveFlag != Flags.rend() && *LastWaveFlag == "-mwavefrontsize64" ? 64 : 32);
  // A function that only one of the builds left out of line has nothing to be compared with.
  for (auto &[Symbol, Code] : Ours)
    if (auto *Before = Stock.find(Symbol); Before != Stock.end())
      Result.Functions.push_back({pathFromHere(File), Target, Symbol,
                                  FunctionCode(std::move(Before->second), Gpu),
                                  FunctionCode(std::move(Code), Gpu), std::move(Remarks[Symbol])});
  if (Chosen.Seed)
    runKernels(Result.Functions, {Clang, StockAssembly, OurAssembly, Types}, Chosen, Status);
  return Result;
}

} // namespace wavefold::report
