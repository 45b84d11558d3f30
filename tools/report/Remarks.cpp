#include "tools/report/Remarks.h"

#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

// LLVM's remark parser leaves the quotes and escapes in a name with an accent or an apostrophe.
namespace {
struct Place {
  std::string File;
  unsigned Line = 0;
};
struct Argument {
  std::string Text;
};
struct Entry {
  bool Passed = false;
  std::string Function;
  Place Where;
  std::vector<Argument> Arguments;
};
} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(Argument)
LLVM_YAML_IS_DOCUMENT_LIST_VECTOR(Entry)

template <> struct yaml::MappingTraits<Place> {
  static void mapping(IO &In, Place &Where) {
    In.mapRequired("File", Where.File);
    In.mapRequired("Line", Where.Line);
  }
};

template <> struct yaml::MappingTraits<Argument> {
  static void mapping(IO &In, Argument &Part) { In.mapOptional("String", Part.Text); }
};

template <> struct yaml::MappingTraits<Entry> {
  static void mapping(IO &In, Entry &Found) {
    Found.Passed = In.mapTag("!Passed");
    In.mapRequired("Function", Found.Function);
    In.mapOptional("DebugLoc", Found.Where);
    In.mapRequired("Args", Found.Arguments);
  }
};

namespace wavefold::report {

Expected<StringMap<std::vector<Remark>>> parseRemarks(StringRef Record) {
  std::vector<Entry> Entries;
  yaml::Input In(Record, nullptr, [](const SMDiagnostic &, void *) {});
  In.setAllowUnknownKeys(true);
  In >> Entries;
  if (In.error())
    return createStringError("cannot read the compiler's remarks: " + In.error().message());

  std::map<std::tuple<std::string, std::string, unsigned, bool, std::string>, unsigned> Counts;
  for (const Entry &Found : Entries)
    for (const Argument &Part : Found.Arguments)
      ++Counts[{Found.Function, Found.Where.File, Found.Where.Line, Found.Passed, Part.Text}];

  StringMap<std::vector<Remark>> ByFunction;
  for (const auto &[Key, Count] : Counts) {
    const auto &[Function, File, Line, Rewritten, Text] = Key;
    ByFunction[Function].push_back({File, Line, Rewritten, Text, Count});
  }
  return ByFunction;
}

} // namespace wavefold::report
