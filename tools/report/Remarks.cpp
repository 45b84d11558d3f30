#include "tools/report/Remarks.h"

#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"

using namespace llvm;

namespace wavefold::report {

Expected<StringMap<std::vector<Remark>>> parseRemarks(StringRef Record) {
  StringMap<std::vector<Remark>> ByFunction;
  if (Record.trim().empty())
    return ByFunction;
  auto Parser = remarks::createRemarkParser(remarks::Format::YAML, Record);
  if (!Parser)
    return Parser.takeError();

  std::map<std::tuple<std::string, std::string, unsigned, bool, std::string>, unsigned> Counts;
  Expected<std::unique_ptr<remarks::Remark>> Next = (*Parser)->next();
  for (; Next; Next = (*Parser)->next()) {
    const remarks::Remark &R = **Next;
    ++Counts[{R.FunctionName.str(), R.Loc ? R.Loc->SourceFilePath.str() : "",
              R.Loc ? R.Loc->SourceLine : 0, R.RemarkType == remarks::Type::Passed,
              R.getArgsAsMsg()}];
  }
  if (Error Problem = handleErrors(Next.takeError(), [](const remarks::EndOfFileError &) {}))
    return std::move(Problem);

  for (const auto &[Key, Count] : Counts) {
    const auto &[Function, File, Line, Rewritten, Text] = Key;
    ByFunction[Function].push_back({File, Line, Rewritten, Text, Count});
  }
  return ByFunction;
}

} // namespace wavefold::report
