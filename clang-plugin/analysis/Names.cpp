#include "clang-plugin/analysis/Names.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

StringRef nameOf(const NamedDecl *D) { return D && D->getIdentifier() ? D->getName() : ""; }

bool nameHolds(StringRef Name, std::initializer_list<StringRef> Words) {
  std::string Plain = Name.lower();
  llvm::erase(Plain, '_');
  return llvm::any_of(Words, [&](StringRef Word) { return StringRef(Plain).contains(Word); });
}

bool isHipsName(StringRef Name) {
  return Name.starts_with("__shfl") || (Name.starts_with("__") && Name.contains("_sync"));
}

bool namesWaveSize(StringRef Name) {
  return nameHolds(Name, {"warpsize", "wavesize", "wavefrontsize"});
}

StringRef calleeName(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call)
    return "";
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Call->getCallee()))
    return Lookup->getName().isIdentifier() ? Lookup->getName().getAsIdentifierInfo()->getName()
                                            : "";
  return nameOf(Call->getDirectCallee());
}

bool isCallTo(const Expr &E, std::initializer_list<StringRef> Names) {
  return isa<CallExpr>(E) && llvm::is_contained(Names, calleeName(E));
}

bool isInHeader(const Decl *D) {
  return D &&
         nameOf(dyn_cast<NamespaceDecl>(D->getDeclContext()->getEnclosingNamespaceContext())) ==
             "wavefold";
}

bool isHeaderCall(const Expr &E, std::initializer_list<StringRef> Names) {
  return isCallTo(E, Names) && isInHeader(cast<CallExpr>(E).getDirectCallee());
}

bool hasArguments(const Expr &Call, unsigned Count) {
  return cast<CallExpr>(Call).getNumArgs() == Count;
}

bool isMbcntLow(const Expr &E) {
  return isCallTo(E, {"__builtin_amdgcn_mbcnt_lo", "__mbcnt_lo"}) && hasArguments(E, 2);
}

bool isMbcntHigh(const Expr &E) {
  return isCallTo(E, {"__builtin_amdgcn_mbcnt_hi", "__mbcnt_hi"}) && hasArguments(E, 2);
}

bool isBallot(const Expr &E) {
  if (const CXXRecordDecl *Class = E.getType()->getAsCXXRecordDecl())
    return nameOf(Class) == "lane_mask" && isInHeader(Class);
  StringRef Name = calleeName(E);
  if (Name.consume_front("__builtin_amdgcn_"))
    return llvm::is_contained(
        {"ballot_w64", "read_exec", "uicmp", "uicmpl", "sicmp", "sicmpl", "fcmp", "fcmpf"}, Name);
  return isHeaderCall(E, {"bits"}) ||
         isCallTo(E, {"__ballot", "__ballot64", "__ballot_sync", "__activemask", "__match_any",
                      "__match_any_sync", "__match_all", "__match_all_sync", "__lanemask_eq",
                      "__lanemask_lt"});
}

} // namespace wavefold
