#include "clang-plugin/shapes/LaunchPath.h"

#include "clang/Analysis/CFG.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace wavefold {

Reached howOftenReached(const Launch &L) {
  std::unique_ptr<CFG> Graph =
      L.Caller ? CFG::buildCFG(L.Caller, L.Caller->getBody(), &L.Caller->getASTContext(),
                               CFG::BuildOptions().setAllAlwaysAdd())
               : nullptr;
  if (!Graph)
    return Reached::Sometimes;
  auto IsLaunch = [&](const CFGElement &Element) {
    std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>();
    return Statement && Statement->getStmt() == L.Call;
  };

  // The search stops at the launch, so it finds the exit only if there is a way around.
  bool Found = false;
  llvm::SetVector<const CFGBlock *> Blocks;
  Blocks.insert(&Graph->getEntry());
  for (size_t Next = 0; Next < Blocks.size(); ++Next) {
    const CFGBlock &Block = *Blocks[Next];
    if (llvm::any_of(Block, IsLaunch)) {
      Found = true;
      continue;
    }
    for (const CFGBlock *Successor : Block.succs())
      if (Successor)
        Blocks.insert(Successor);
  }
  if (!Found)
    return Reached::Never;
  return Blocks.contains(&Graph->getExit()) ? Reached::Sometimes : Reached::Always;
}

} // namespace wavefold
