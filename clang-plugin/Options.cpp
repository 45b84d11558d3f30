#include "clang-plugin/Options.h"

#include "lowering/Compat.h"
#include "lowering/Rule.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavefold {

static Error disableRules(Options &Chosen, StringRef Names) {
  for (StringRef Name : split(Names, ','))
    if (CheckSet Named = checksNamed(Name); !Named.empty())
      set_subtract(Chosen.Checks, Named);
    else if (Error Problem = Chosen.disable(Name))
      return Problem;
  return Error::success();
}

static Error enableChecks(Options &Chosen, StringRef Names) {
  for (StringRef Name : split(Names, ',')) {
    CheckSet Named = checksNamed(Name);
    if (Named.empty())
      return badOption("there is no check '" + Name + "' to enable");
    Chosen.Checks.merge(Named);
  }
  return Error::success();
}

Expected<Options> Options::parse(ArrayRef<std::string> Arguments) {
  Options Chosen;
  for (StringRef Argument : Arguments) {
    auto [Name, Value] = Argument.split('=');
    if (Argument == "help") {
      Chosen.Help = true;
    } else if (Name == "disable") {
      if (Error Problem = disableRules(Chosen, Value))
        return std::move(Problem);
    } else if (Name == "enable") {
      if (Error Problem = enableChecks(Chosen, Value))
        return std::move(Problem);
    } else if (Name == "check-gpu") {
      if (AMDGPU::parseArchAMDGCN(Value) == AMDGPU::GK_NONE)
        return badOption("check-gpu takes a GPU such as gfx90a, not '" + Value + "'");
      Chosen.CheckedGpu = Value;
    } else if (Name == "signatures") {
      Chosen.SignatureFile = Value;
    } else if (Error Problem = Chosen.take(Argument)) {
      return std::move(Problem);
    }
  }
  return Chosen;
}

void Options::printHelp(raw_ostream &Out) {
  Out << "wavefold " WAVEFOLD_VERSION R"(

Options, each given as -fplugin-arg-wavefold-OPTION:
  help                   print this text
  disable=RULE,...       turn these rules or checks off
  enable=CHECK,...       turn these checks on (default bugs)
  check-gpu=GPU          run the checks for this --offload-arch alone
  checks-only            diagnose, and leave the code as stock Clang builds it
  reorder-floats         let float reductions and scans change their order
  shape-guard=on|off     trap when a launch contradicts a declared shape (default on)
  shapes=declared|infer  also guess shapes, and test them at run time (default declared)
  signatures=FILE        write the kernels' types to FILE, for wavefold-report --run

-Rpass=wavefold shows what was rewritten, and -Rpass-missed=wavefold why something was not.

Rules:
)";
  for (const RuleInfo &Info : allRules())
    Out << "  " << left_justify(Info.Name, 23) << Info.Summary
        << (Info.Kind == RuleKind::Essential ? " (always on)\n" : "\n");
  printChecks(Out);
}

} // namespace wavefold
