#include "backend-passes/trial/TrialBuild.h"

#include "lowering/Compat.h"
#include "lowering/Target.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TimeProfiler.h"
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

std::string trialName(size_t Index) { return "wavefold.trial." + std::to_string(Index); }

/// In a context of its own, the copy shares no diagnostics and no record of remarks.
std::unique_ptr<Module> copyWithOnly(ArrayRef<Function *> Wanted, LLVMContext &Context) {
  Module &Whole = *Wanted.front()->getParent();
  SmallString<0> Bitcode;
  raw_svector_ostream Out(Bitcode);
  WriteBitcodeToFile(Whole, Out, /*ShouldPreserveUseListOrder=*/true);
  std::unique_ptr<Module> Part =
      expectedToOptional(parseBitcodeFile({Bitcode, ""}, Context)).value_or(nullptr);
  if (!Part)
    return nullptr;

  DenseMap<const Function *, size_t> Indices;
  for (auto [Index, F] : enumerate(Wanted))
    Indices[F] = Index;
  for (auto [Original, F] : zip(Whole, *Part)) {
    if (F.isDeclaration())
      continue;
    F.setComdat(nullptr);
    if (auto Found = Indices.find(&Original); Found != Indices.end()) {
      F.setName(trialName(Found->second));
      F.setLinkage(GlobalValue::ExternalLinkage);
    } else if (isKernel(F)) {
      F.deleteBody();
    } else {
      F.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  // LLVM 19 crashes on a local function that nothing calls.
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(*Part, Unused);
  StripDebugInfo(*Part);
  return Part;
}

/// Empty after an error.
SmallString<0> assemblyOf(Module &M, TargetMachine &Machine) {
  MCTargetOptions Verbose = Machine.Options.MCOptions;
  Verbose.AsmVerbose = true;
  SaveAndRestore Options(Machine.Options.MCOptions, Verbose);
  SmallString<0> Assembly;
  {
    raw_svector_ostream Out(Assembly);
    legacy::PassManager Passes;
    Passes.add(new TargetLibraryInfoWrapperPass(compat::tripleOf(M)));
    if (!Machine.addPassesToEmitFile(Passes, Out, nullptr, CodeGenFileType::AssemblyFile))
      Passes.run(M);
  }
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    Assembly.clear();
  return Assembly;
}

TrialFigures figuresOf(const assembly::ListedFunction &Code, const Function &F) {
  TrialFigures Figures = {0,
                          {Code, {Target::processorOf(F), Target::of(F)->waveSize()}},
                          Code.Occupancy.value_or(0),
                          Code.Vgprs.value_or(0),
                          Code.ScratchBytes.value_or(0),
                          Code.LdsBytes.value_or(0)};
  for (const assembly::ListedBlock &Block : Code.Blocks)
    if (!Block.IsFallback)
      Figures.Cost += Block.Instructions.cost() * std::pow(assembly::LoopTurns, Block.LoopDepth);
  return Figures;
}

} // namespace

std::vector<TrialFigures> Workshop::buildOnTrial(ArrayRef<Function *> Functions) const {
  std::vector<TrialFigures> Result(Functions.size());
  if (Functions.empty())
    return Result;
  TimeTraceScope Timer("wavefold trial");
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<IgnoreDiagnostics>());
  Context.setDiscardValueNames(Functions.front()->getContext().shouldDiscardValueNames());
  std::unique_ptr<Module> Part = copyWithOnly(Functions, Context);
  assembly::Listing Built = assembly::parseListing(Part ? assemblyOf(*Part, Machine).str() : "");
  for (auto [Index, F] : enumerate(Functions))
    if (const auto *Found = Built.find(trialName(Index)); Found != Built.end())
      Result[Index] = figuresOf(Found->second, *F);
  return Result;
}

} // namespace wavefold
