#include "backend-passes/common/Toolchain.h"

#include "lowering/Compat.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr StringLiteral OpcodePatterns[] = {
#define WAVEFOLD_OPCODE(Id, Name) Name,
#include "backend-passes/Opcodes.def"
};

/// Each stage in the code generator, with the pass of LLVM's that it follows.
constexpr std::pair<Stage, StringLiteral> Anchors[] = {
#define WAVEFOLD_PASS(When, Name, After, ...) {Stage::When, After},
#include "backend-passes/PassOrder.def"
};

/// A name of Opcodes.def, and its place there.
struct Pattern {
  Pattern(StringRef Name, size_t Index)
      : Text(Name.trim('*')), Index(Index), IsSuffix(Name.front() == '*'),
        IsPrefix(!IsSuffix && Name.back() == '*') {}

  bool matches(StringRef Name) const {
    if (Name.size() < Text.size())
      return false;
    StringRef Part = IsSuffix   ? Name.take_back(Text.size())
                     : IsPrefix ? Name.take_front(Text.size())
                                : Name;
    // Most names start alike, and one character tells them apart without a call.
    return Part.back() == Text.back() && Part == Text;
  }

  StringRef Text;
  size_t Index;
  bool IsSuffix, IsPrefix;
};

/// Every compile looks up all of LLVM's tens of thousands of names, so each tries only a few patterns.
class PatternTable {
public:
  PatternTable() {
    for (auto [Index, Name] : enumerate(OpcodePatterns)) {
      const Pattern Each(Name, Index);
      if (!Each.IsPrefix)
        ByLastLetter[uint8_t(Each.Text.back())].push_back(Each);
      else if (Each.Text.size() > Telling)
        ByTellingLetter[uint8_t(Each.Text[Telling])].push_back(Each);
      else
        Short.push_back(Each);
    }
  }

  std::array<ArrayRef<Pattern>, 3> candidatesFor(StringRef Name) const {
    if (Name.empty())
      return {};
    return {ByLastLetter[uint8_t(Name.back())], Short,
            ByTellingLetter[Name.size() > Telling ? uint8_t(Name[Telling]) : 0]};
  }

private:
  /// The letter after V_ or S_.
  static constexpr size_t Telling = 2;
  std::array<std::vector<Pattern>, 256> ByLastLetter, ByTellingLetter;
  std::vector<Pattern> Short;
};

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

Toolchain::Toolchain(std::vector<StringRef> OpcodeNames, function_ref<bool(StringRef)> HasPass)
    : Names(std::move(OpcodeNames)), Families(Names.size()), Numbers(size_t(Opcode::Count)) {
  std::bitset<size_t(Opcode::Count)> Found;
  const PatternTable Patterns;
  for (auto [Number, Name] : enumerate(Names))
    for (ArrayRef<Pattern> Candidates : Patterns.candidatesFor(Name))
      for (const Pattern &Family : Candidates)
        if (Family.matches(Name)) {
          Families[Number][Family.Index] = Found[Family.Index] = true;
          Numbers[Family.Index] = Number;
        }
  for (const PipelineStep &Step : allSteps()) {
    std::string What;
    for (Opcode Needed : Step.Does.Needs)
      if (!Found[size_t(Needed)])
        What = ("instruction " + OpcodePatterns[size_t(Needed)]).str();
    // The first pass can do without its anchor.
    for (auto [When, Anchor] : drop_begin(Anchors))
      if (When == Step.When && !HasPass(Anchor))
        What = ("pass " + Anchor).str();
    if (What.empty())
      continue;
    Missing[Step.Mends ? Step.Mends->Name : infoOf(Step.Id).Name] = What;
    for (Rule Dependent : Step.Mends ? ArrayRef(Step.Mends->Dependents) : ArrayRef<Rule>())
      Missing.try_emplace(infoOf(Dependent).Name,
                          (What + ", which the shield for " + Step.Mends->Name + " needs").str());
  }
}

bool Toolchain::lacksNothing(StringRef Name, const Function &F) const {
  auto Lack = Missing.find(Name);
  if (Lack == Missing.end())
    return true;
  if (std::lock_guard Guard(Lock); Warned.insert(Name).second)
    F.getContext().diagnose(
        DiagnosticInfoUnsupported(F,
                                  Twine("wavefold: ") + (findRule(Name) ? "" : "the shield for ") +
                                      Name + " is off, because this LLVM has no " + Lack->second,
                                  {}, DS_Warning));
  return false;
}

bool Toolchain::mayRun(Rule Id, const Function &F) const {
  auto ShieldIsOff = [&](const Fault &Row) {
    return is_contained(Row.Dependents, Id) && Row.isPresent() && !isEnabled(Row.Shield, F);
  };
  return isEnabled(Id, F) &&
         !(F.hasFnAttribute(DisableAttribute) && any_of(allFaults(), ShieldIsOff)) &&
         lacksNothing(infoOf(Id).Name, F);
}

bool Toolchain::mayRun(const PipelineStep &Step, const Function &F) const {
  // shuffle asks for fallbacks too, whether or not reduce is on.
  if (Step.When == Stage::Fallbacks)
    return lacksNothingFor(Step.Id);
  return Step.Mends ? isEnabled(Step.Id, F) && lacksNothing(Step.Mends->Name, F)
                    : mayRun(Step.Id, F);
}

StringRef Toolchain::stemOf(unsigned Number) const {
  StringRef Name = Names[Number];
  return Name.consume_back("_e32") || Name.consume_back("_e64") || Name.consume_back("_sdwa")
             ? Name
             : Names[Number];
}

Toolchain::Encodings Toolchain::encodingsOf(StringRef Stem) const {
  std::call_once(HasEncodings, [&] {
    for (auto [Number, Name] : enumerate(Names))
      if (StringRef Own = stemOf(Number); Own.size() != Name.size()) {
        Encodings &Forms = ByStem[Own];
        (Name.ends_with("32")   ? Forms.Short
         : Name.ends_with("64") ? Forms.Long
                                : Forms.Sdwa) = Number;
      }
  });
  return ByStem.lookup(Stem);
}

} // namespace wavefold
