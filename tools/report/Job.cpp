#include "tools/report/Job.h"

#include "tools/report/Remarks.h"
#include "tools/report/Runs.h"

using namespace llvm;

namespace wavefold::report {

bool Job::isOptimised() const {
  auto Last = find_if(reverse(Flags), [](StringRef Flag) { return Flag.starts_with("-O"); });
  return Last != Flags.rend() && *Last != "-O0";
}

template <class Parser>
static auto parseFile(const Capture &File, Parser Parse) -> decltype(Parse("")) {
  Expected<std::string> Text = File.read();
  if (!Text)
    return Text.takeError();
  return Parse(*Text);
}

Expected<Outcome> Job::run(const Settings &Chosen, Progress &Status,
                           std::vector<std::string> &Headers) const {
  const Compiler Clang(*this, Chosen.Clang, Headers);
  Capture StockAssembly, OurAssembly, Record, Types;
  std::vector<std::string> More = {"-Xclang", "-opt-record-file",   "-Xclang", Record.path().str(),
                                   "-Xclang", "-opt-record-passes", "-Xclang", "wavefold"};
  if (Chosen.Seed)
    More.push_back("-fplugin-arg-wavefold-signatures=" + Types.path().str());

  auto ReadListing = [](StringRef Text) { return Expected<Listing>(parseListing(Text)); };
  std::string Printed;
  Listing Stock, Ours;
  StringMap<std::vector<Remark>> Remarks;
  if (Error Failure = Clang.buildStock(StockAssembly).takeError())
    return Failure;
  if (Error Failure = Clang.buildWithPlugin(OurAssembly, More).moveInto(Printed))
    return Failure;
  if (Error Failure = joinErrors(joinErrors(parseFile(StockAssembly, ReadListing).moveInto(Stock),
                                            parseFile(OurAssembly, ReadListing).moveInto(Ours)),
                                 parseFile(Record, parseRemarks).moveInto(Remarks)))
    return Failure;

  // A function that only one of the builds left out of line has nothing to be compared with.
  Outcome Result{{}, parseMessages(Printed)};
  for (auto &[Symbol, Code] : Ours)
    if (auto *Before = Stock.find(Symbol); Before != Stock.end())
      Result.Functions.push_back({File, Target, Symbol, std::move(Before->second), std::move(Code),
                                  std::move(Remarks[Symbol])});
  if (Chosen.Seed)
    runKernels(Result.Functions, {Clang, StockAssembly, OurAssembly, Types}, Chosen, Status);
  return Result;
}

} // namespace wavefold::report
