#include "clang-plugin/checks/Check.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavefold {

static constexpr CheckInfo Checks[] = {
#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary)                                           \
  {Check::Identifier, Name, CheckGroup::Group, Summary},
#include "clang-plugin/checks/Checks.def"
};

static StringRef nameOf(CheckGroup Group) { return Group == CheckGroup::Bugs ? "bugs" : "legacy"; }

const CheckInfo &infoOf(Check Id) { return Checks[static_cast<size_t>(Id)]; }

CheckSet checksNamed(StringRef Name) {
  CheckSet Named;
  for (const CheckInfo &Info : Checks)
    if (Name == Info.Name || Name == Info.tag() || Name == nameOf(Info.Group))
      Named.insert(Info.Id);
  return Named;
}

void printChecks(raw_ostream &Out) {
  for (CheckGroup Group : {CheckGroup::Bugs, CheckGroup::Legacy}) {
    Out << "\nChecks in the group '" << nameOf(Group) << "':\n";
    for (const CheckInfo &Info : Checks)
      if (Info.Group == Group)
        Out << "  " << left_justify(Info.Name, 23) << Info.Summary << '\n';
  }
}

} // namespace wavefold
