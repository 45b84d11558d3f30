#include "backend-passes/pipeline/Idleness.h"

#include "lowering/Compat.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Objects built with -fgpu-rdc hold it.
constexpr StringLiteral LinkWarningName = "__wavefold_link_warning";

/// Clang puts a kind of this sort under -Wbackend-plugin.
struct PluginWarning : DiagnosticInfo {
  explicit PluginWarning(std::string Text)
      : DiagnosticInfo(DK_FirstPluginKind, DS_Warning), Text(std::move(Text)) {}
  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }
  std::string Text;
};

bool wantsRules(const Function &F) { return !F.isDeclaration() && !listsAsDisabled(F, AllRules); }

} // namespace

bool warnOfUnknownGpu(Module &M) {
  auto First = find_if(M, wantsRules);
  if (!compat::tripleOf(M).isAMDGCN() || First == M.end() ||
      any_of(M, [](const Function &F) { return Target::of(F); }))
    return false;
  StringRef Name = Target::processorOf(*First);
  M.getContext().diagnose(PluginWarning(
      Name.starts_with("gfx")
          ? ("wavefold: its rules are off, because it does not know the GPU " + Name).str()
          : "wavefold: its rules are off, because this code names no GPU; give one with "
            "--offload-arch or -mcpu"));
  return false;
}

bool plantLinkWarning(Module &M) {
  auto Waiting = find_if(M, [](const Function &F) {
    return F.hasFnAttribute(LinkTimeAttribute) && wantsRules(F) && !F.hasOptNone() && Target::of(F);
  });
  if (Waiting == M.end())
    return false;
  auto *Type = FunctionType::get(Type::getVoidTy(M.getContext()), /*isVarArg=*/false);
  Function *Warning = Function::Create(Type, GlobalValue::LinkOnceODRLinkage, LinkWarningName, M);
  Warning->setVisibility(GlobalValue::HiddenVisibility);
  Warning->setDoesNotThrow();
  for (StringRef Key : {"target-cpu", "target-features"})
    if (Waiting->hasFnAttribute(Key))
      Warning->addFnAttr(Waiting->getFnAttribute(Key));
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Warning));
  Builder.CreateCall(InlineAsm::get(
      Type,
      ".warning \"wavefold: its rules have not run, because the linker generates this code. Give "
      "--config=PREFIX/share/wavefold/clang-" +
          std::to_string(LLVM_VERSION_MAJOR) +
          ".cfg to each compile and link, and do not link with -O0\"",
      "", /*hasSideEffects=*/true));
  Builder.CreateRetVoid();
  appendToCompilerUsed(M, Warning);
  return true;
}

bool removeLinkWarning(Module &M) {
  Function *Warning = M.getFunction(LinkWarningName);
  if (!Warning)
    return false;
  removeFromUsedLists(M, [&](Constant *Used) { return Used == Warning; });
  Warning->removeDeadConstantUsers();
  Warning->eraseFromParent();
  return true;
}

} // namespace wavefold
