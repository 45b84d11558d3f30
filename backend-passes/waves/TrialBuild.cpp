#include "backend-passes/waves/TrialBuild.h"

#include "lowering/BlockShape.h"
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/ADT/StringExtras.h"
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
  std::unique_ptr<TargetMachine> Machine(Backend->createTargetMachine(
      M.getTargetTriple(), Kernel.getFnAttribute("target-cpu").getValueAsString(),
      Kernel.getFnAttribute("target-features").getValueAsString(), Options, Reloc::PIC_,
      std::nullopt, Level));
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

unsigned costOf(StringRef Instruction) {
  if (Instruction.starts_with("v_"))
    return Instruction.starts_with("v_dual_") ? 2 : 1;
  return is_contained({"ds", "global", "flat", "scratch", "buffer"}, Instruction.split('_').first)
             ? 2
             : 0;
}

StringMap<TrialFigures> readFigures(StringRef Assembly) {
  StringMap<TrialFigures> Result;
  TrialFigures *Current = &Result[""];
  unsigned Depth = 0;
  double CostBeforeBlock = 0;
  bool InFallback = false;
  for (StringRef Line : split(Assembly, '\n')) {
    auto [Text, Comment] = Line.split(';');
    Comment = Comment.trim();
    auto Read = [Comment = Comment](StringRef Key, unsigned &Figure) {
      if (size_t At = Comment.find(Key); At != StringRef::npos)
        Comment.drop_front(At + Key.size()).consumeInteger(10, Figure);
    };
    bool StartsFunction = Comment.consume_front("-- Begin function ");
    if (StartsFunction)
      Current = &Result[Comment];
    if (StartsFunction || Text.starts_with(".LBB") || Comment.starts_with("%bb.")) {
      Depth = 0;
      CostBeforeBlock = Current->Cost;
      InFallback = false;
    }
    InFallback |= Line.trim() == FallbackTag;
    // The comments on a loop's header also list the loops around it and in it.
    if (Comment.contains("Header"))
      Read("Depth=", Depth);
    Read("Occupancy: ", Current->Occupancy);
    Read("ScratchSize: ", Current->ScratchBytes);
    Read("LDSByteSize: ", Current->LdsBytes);
    Current->Cost = InFallback ? CostBeforeBlock
                               : Current->Cost + costOf(Text.trim()) * std::pow(LoopWeight, Depth);
  }
  return Result;
}

} // namespace

StringMap<TrialFigures> buildOnTrial(ArrayRef<Function *> Kernels, CodeGenOptLevel Level) {
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<IgnoreDiagnostics>());
  std::unique_ptr<Module> Copy = copyWithOnly(Kernels, Context);
  return readFigures(Copy ? assemblyOf(*Copy, *Kernels.front(), Level).str() : "");
}

} // namespace wavefold
