#include "clang-plugin/source/ConstantWarpSize.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace wavefold {

bool isWarpSizeObject(const VarDecl &Variable) {
  return Variable.getIdentifier() && Variable.getName() == "warpSize" && Variable.isFileVarDecl() &&
         Variable.getType()->isRecordType();
}

void makeWarpSizeConstant(DeclGroupRef Parsed, unsigned WaveSize) {
  for (Decl *D : Parsed) {
    auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || !isWarpSizeObject(*Variable))
      continue;
    ASTContext &Context = Variable->getASTContext();
    Variable->setType(Context.IntTy.withConst());
    Variable->setConstexpr(true);
    Variable->setInitStyle(VarDecl::CInit);
    Variable->setInit(IntegerLiteral::Create(Context, llvm::APInt(32, WaveSize), Context.IntTy,
                                             Variable->getLocation()));
    Variable->ensureEvaluatedStmt()->HasConstantInitialization = true;
  }
}

} // namespace wavefold
