#include "clang-plugin/shapes/LaunchPath.h"

#include "clang/Analysis/Analyses/Dominators.h"

using namespace clang;

namespace wavefold {

LaunchPaths::Calls LaunchPaths::callsIn(const FunctionDecl &Function) {
  std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&Function, Function.getBody(), &Function.getASTContext(),
                    CFG::BuildOptions().setAllAlwaysAdd());
  if (!Graph)
    return std::nullopt;
  llvm::DomTreeBase<CFGBlock> Dominators;
  Dominators.recalculate(*Graph);
  Calls Found(std::in_place);
  for (const CFGBlock *Block : *Graph) {
    if (!Dominators.isReachableFromEntry(Block))
      continue;
    Reached How =
        Dominators.dominates(Block, &Graph->getExit()) ? Reached::Always : Reached::Sometimes;
    for (const CFGElement &Element : *Block)
      if (auto Statement = Element.getAs<CFGStmt>();
          Statement && isa<CallExpr>(Statement->getStmt()))
        Found->try_emplace(Statement->getStmt(), How);
  }
  return Found;
}

Reached LaunchPaths::howOftenReached(const Launch &L) {
  auto [Known, IsNew] = ByFunction.try_emplace(L.Caller);
  Calls &InCaller = Known->second;
  if (IsNew && L.Caller)
    InCaller = callsIn(*L.Caller);
  if (!InCaller)
    return Reached::Sometimes;
  auto Found = InCaller->find(L.Call);
  return Found == InCaller->end() ? Reached::Never : Found->second;
}

} // namespace wavefold
