#include "backend-passes/trial/TrialBuild.h"

#include "isa/Listing.h"
#include "lowering/BlockShape.h"
#include "lowering/Compat.h"
#include "lowering/Target.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include <cmath>

using namespace llvm;

namespace wavefold {
namespace {

/// What the user must hear of, the real build will say again.
struct IgnoreDiagnostics : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

/// In a context of its own, the copy shares no diagnostics and no record of remarks.
std::unique_ptr<Module> copyWithOnly(ArrayRef<Function *> Kernels, LLVMContext &Context) {
  SmallString<0> Bitcode;
  raw_svector_ostream Out(Bitcode);
  WriteBitcodeToFile(*Kernels.front()->getParent(), Out, /*ShouldPreserveUseListOrder=*/true);
  std::unique_ptr<Module> Copy =
      expectedToOptional(parseBitcodeFile({Bitcode, ""}, Context)).value_or(nullptr);
  if (!Copy)
    return nullptr;
  StringSet<> Wanted;
  for (Function *Kernel : Kernels)
    Wanted.insert(Kernel->getName());
  for (Function &F : *Copy)
    if (isKernel(F) && !Wanted.contains(F.getName())) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
  // LLVM 19 crashes on a local function that nothing calls.
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(*Copy, Unused);
  StripDebugInfo(*Copy);
  return Copy;
}

/// Empty after an error.
SmallString<0> assemblyOf(Module &M, const Function &Kernel, CodeGenOptLevel Level) {
  const llvm::Target *Backend = compat::findBackend(compat::tripleOf(M));
  TargetOptions Options;
  Options.MCOptions.AsmVerbose = true;
  std::unique_ptr<TargetMachine> Machine(
      Backend->createTargetMachine(M.getTargetTriple(), wavefold::Target::processorOf(Kernel),
                                   Kernel.getFnAttribute("target-features").getValueAsString(),
                                   Options, Reloc::PIC_, std::nullopt, Level));
  SmallString<0> Assembly;
  {
    raw_svector_ostream Out(Assembly);
    legacy::PassManager Passes;
    if (!Machine->addPassesToEmitFile(Passes, Out, nullptr, CodeGenFileType::AssemblyFile))
      Passes.run(M);
  }
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    Assembly.clear();
  return Assembly;
}

} // namespace

StringMap<TrialFigures> buildOnTrial(ArrayRef<Function *> Kernels, CodeGenOptLevel Level) {
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<IgnoreDiagnostics>());
  std::unique_ptr<Module> Copy = copyWithOnly(Kernels, Context);
  StringMap<TrialFigures> Result;
  for (const auto &[Name, Code] :
       assembly::parseListing(Copy ? assemblyOf(*Copy, *Kernels.front(), Level).str() : "")) {
    TrialFigures &Figures = Result[Name] = {
        0, Code.Occupancy.value_or(0), Code.ScratchBytes.value_or(0), Code.LdsBytes.value_or(0)};
    for (const assembly::ListedBlock &Block : Code.Blocks)
      if (!Block.IsFallback)
        Figures.Cost += Block.Instructions.cost() * std::pow(LoopWeight, Block.LoopDepth);
  }
  return Result;
}

} // namespace wavefold
