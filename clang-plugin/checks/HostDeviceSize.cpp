// kernel<<<rows / (128 / LANES), 128>>>(), where LANES comes from __GFX9__, which the host lacks.
#include "clang-plugin/checks/Checker.h"

#include "clang-plugin/analysis/HostSizes.h"
#include "clang-plugin/source/HostView.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "lowering/Target.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace wavefold {
namespace {

/// Where an expression is written, in terms that hold in another parse of the file.
using Place = std::tuple<llvm::sys::fs::UniqueID, unsigned, unsigned>;

std::optional<Place> placeOf(const Expr &E, const SourceManager &Sources) {
  auto [File, Begin] = Sources.getDecomposedLoc(Sources.getFileLoc(E.getBeginLoc()));
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return std::nullopt;
  return Place(Entry->getUniqueID(), Begin,
               Sources.getFileOffset(Sources.getFileLoc(E.getEndLoc())));
}

/// A macro or a template gives one place several values.
using ValuesByPlace = std::map<Place, std::set<uint64_t>>;

void addHostValues(ASTContext &Host, ValuesByPlace &Sought) {
  CodeIndex Index(Host);
  Values Facts(Host, Index, 64);
  forEachHostSize(Index, Facts, [&](const HostSize &Size) {
    std::optional<Place> Where = placeOf(*Size.Constant, Host.getSourceManager());
    if (auto Found = Where ? Sought.find(*Where) : Sought.end(); Found != Sought.end())
      Found->second.insert(Size.Value);
  });
}

/// The name by which the target enters \p Constant, if it may.
std::optional<std::string> targetsName(const Checker &C, const Expr &Constant) {
  const SourceManager &Sources = C.Context.getSourceManager();
  auto MayDiffer = [&](const Expr &E) {
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E))
      return sizeDependsOnTarget(Size->getTypeOfArgument(), C.TargetText);
    auto IsWaveSize = [&](const Stmt &S) {
      return isa<DeclRefExpr>(S) && C.Meanings.isWaveSize(cast<Expr>(S));
    };
    return (E.children().empty() || isa<MemberExpr>(E)) &&
           (dependsOnTarget(&E, C.TargetText) || restsOn(&E, IsWaveSize));
  };
  for (SmallVector<const Expr *> Parts = {&Constant}; !Parts.empty();) {
    const Expr &Part = *Parts.pop_back_val();
    if (MayDiffer(Part)) {
      SourceRange Written(Sources.getFileLoc(Part.getBeginLoc()),
                          Sources.getFileLoc(Part.getEndLoc()));
      return Lexer::getSourceText(CharSourceRange::getTokenRange(Written), Sources,
                                  C.Context.getLangOpts())
          .str();
    }
    for (const Stmt *Child : Part.children())
      if (const auto *Operand = dyn_cast_if_present<Expr>(Child))
        Parts.push_back(Operand);
  }
  return std::nullopt;
}

} // namespace

void checkHostDeviceSize(Checker &C) {
  const SourceManager &Sources = C.Context.getSourceManager();
  struct Suspect {
    HostSize Size;
    Place Where;
    std::string Name;
  };
  std::vector<Suspect> Suspects;
  ValuesByPlace OnHost, OnGpu;
  llvm::DenseSet<SourceLocation> Reported;
  forEachHostSize(C.Index, C.Meanings, [&](const HostSize &Size) {
    std::optional<std::string> Name = targetsName(C, *Size.Constant);
    std::optional<Place> Where = placeOf(*Size.Constant, Sources);
    if (Where)
      OnGpu[*Where].insert(Size.Value);
    if (Where && Name && C.PresentThreads.runs(*Size.In, *Size.Argument)) {
      Suspects.push_back({Size, *Where, *Name});
      OnHost.try_emplace(*Where);
    }
  });
  if (Suspects.empty())
    return;

  withHostView(C.Compiler, [&](ASTContext &Host) { addHostValues(Host, OnHost); });
  const TargetInfo &Device = C.Context.getTargetInfo();
  StringRef Gpu = Target::processorOf(Device.getTargetOpts().CPU, Device.getTriple());
  for (const auto &[Size, Where, Name] : Suspects) {
    std::set<uint64_t> Values = llvm::set_difference(OnHost[Where], OnGpu[Where]);
    if (!Values.empty() && !OnHost[Where].count(Size.Value) &&
        Reported.insert(Size.User->getExprLoc()).second)
      C.report(Sources.getFileLoc(Size.Argument->getExprLoc()),
               Name + " differs between the host and " + Gpu + ", so this " + Size.Purpose +
                   " counts with " + Twine(*Values.begin()) + " where device code has " +
                   Twine(Size.Value) + "; host code must read hipDeviceProp_t::warpSize");
  }
}

} // namespace wavefold
