#include "backend-passes/Toolchain.h"

#include "backend-passes/Faults.h"
#include "lowering/Compat.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace wavefold {
namespace {

struct OpcodeInfo {
  StringLiteral Name;
  SmallVector<Rule, 2> Users;
};

/// A name of Opcodes.def. Every compile tries each on all of LLVM's tens of thousands of names.
class Pattern {
public:
  explicit Pattern(StringRef Name)
      : Text(Name.trim('*')), IsSuffix(Name.front() == '*'), IsPrefix(Name.back() == '*') {}

  bool matches(StringRef Name) const {
    if (Name.size() < Text.size())
      return false;
    StringRef Part = IsSuffix   ? Name.take_back(Text.size())
                     : IsPrefix ? Name.take_front(Text.size())
                                : Name;
    // Most names start alike, and one character tells them apart without a call.
    return Part.back() == Text.back() && Part == Text;
  }

private:
  StringRef Text;
  bool IsSuffix, IsPrefix;
};

SmallVector<OpcodeInfo, 0> allOpcodes() {
  // The table names rules without their scope.
#define WAVEFOLD_RULE(Id, ...) [[maybe_unused]] constexpr Rule Id = Rule::Id;
#include "lowering/Rules.def"
  return {
#define WAVEFOLD_OPCODE(Id, Name, ...) {Name, {__VA_ARGS__}},
#include "backend-passes/Opcodes.def"
  };
}

std::vector<StringRef> opcodeNames() {
  std::vector<StringRef> Names;
  // The names lie in LLVM's static tables, and outlive Info.
  if (const llvm::Target *Backend = compat::findBackend(Triple("amdgcn-amd-amdhsa"))) {
    std::unique_ptr<MCInstrInfo> Info(Backend->createMCInstrInfo());
    for (unsigned Number = 0; Info && Number < Info->getNumOpcodes(); ++Number)
      Names.push_back(Info->getName(Number));
  }
  return Names;
}

/// Each rule that has a pass in the code generator, with the pass of LLVM's that it follows.
constexpr std::pair<Rule, StringLiteral> Anchors[] = {
#define WAVEFOLD_CODEGEN_PASS(Name, Owner, Create, After, ...) {Rule::Owner, After},
#include "backend-passes/PassOrder.def"
};

bool hasCodeGenPass(StringRef Name) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCodeGen(Registry);
  return Registry.getPassInfo(Name);
}

} // namespace

const Toolchain &Toolchain::get() {
  static const Toolchain Loaded(opcodeNames(), hasCodeGenPass);
  return Loaded;
}

Toolchain::Toolchain(ArrayRef<StringRef> OpcodeNames, function_ref<bool(StringRef)> HasPass)
    : Families(OpcodeNames.size()), Missing(allRules().size()), Warned(allRules().size()) {
  auto Lacks = [&](Rule User, const Twine &What) { Missing[unsigned(User)] = What.str(); };
  for (auto [Index, Wanted] : enumerate(allOpcodes())) {
    assert(Index < 64 && "Families has a bit for each opcode");
    const Pattern Family(Wanted.Name);
    std::optional<unsigned> Found;
    for (auto [Number, Name] : enumerate(OpcodeNames))
      if (Family.matches(Name)) {
        Families[Number] |= uint64_t(1) << Index;
        Found = Number;
      }
    Numbers.push_back(Found.value_or(0));
    if (!Found)
      for (Rule User : Wanted.Users)
        Lacks(User, "instruction " + Wanted.Name);
  }
  // The first pass can do without its anchor.
  for (auto [User, Anchor] : drop_begin(Anchors))
    if (!HasPass(Anchor))
      Lacks(User, "pass " + Anchor);
  for (const FaultInfo &Info : allFaults())
    if (std::string What = Missing[unsigned(Info.Shield)]; Info.isPresent() && !What.empty())
      for (Rule Dependent : Info.Dependents)
        Lacks(Dependent, What + ", which " + infoOf(Info.Shield).Name + " needs");
}

bool Toolchain::mayRun(Rule Id, const Function &F) const {
  auto ShieldIsOff = [&](const FaultInfo &Info) {
    return is_contained(Info.Dependents, Id) && Info.isPresent() && !isEnabled(Info.Shield, F);
  };
  if (!isEnabled(Id, F) || (F.hasFnAttribute(DisableAttribute) && any_of(allFaults(), ShieldIsOff)))
    return false;
  const std::string &What = Missing[unsigned(Id)];
  if (!What.empty() && !Warned[unsigned(Id)].exchange(true))
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "wavefold: " + infoOf(Id).Name + " is off, because this LLVM has no " + What, {},
        DS_Warning));
  return What.empty();
}

const TargetRegisterClass *registerClassNamed(StringRef Name, const MachineFunction &MF) {
  const TargetRegisterInfo &Registers = *MF.getSubtarget().getRegisterInfo();
  for (const TargetRegisterClass *Class : Registers.regclasses())
    if (Registers.getRegClassName(Class) == Name)
      return Class;
  report_fatal_error("wavefold: this LLVM has no register class " + Name, /*gen_crash_diag=*/false);
}

bool isAnyOf(const MachineInstr &MI, ArrayRef<Opcode> Families) {
  const Toolchain &Known = Toolchain::get();
  return any_of(Families, [&](Opcode Family) { return Known.belongsTo(MI.getOpcode(), Family); });
}

} // namespace wavefold
