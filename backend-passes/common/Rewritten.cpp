#include "backend-passes/common/Rewritten.h"

#include "backend-passes/common/Toolchain.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

/// It lists the rules, separated by commas.
constexpr StringLiteral RewrittenAttribute = "wavefold-rewritten";
/// A constraint that names no register stops instruction selection under either pass manager, and
/// the error quotes it. A comma would end it.
constexpr StringLiteral Demand =
    "{wavefold rewrote this code. It would be wrong without wavefold's machine passes: give Clang "
    "wavefold's --config file; llc -load=wavefold-llvm-N.so and no -enable-new-pm; or lld "
    "--load-pass-plugin=wavefold-llvm-N.so}";

static StringRef rewriters(const Function &F) {
  return F.getFnAttribute(RewrittenAttribute).getValueAsString();
}

static bool isDemand(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isInlineAsm() &&
         StringRef(cast<InlineAsm>(Call->getCalledOperand())->getConstraintString()) == Demand;
}

void noteRewrite(Function &F, Rule By) {
  StringRef List = rewriters(F), Name = infoOf(By).Name;
  if (!is_contained(split(List, ','), Name))
    F.addFnAttr(RewrittenAttribute, List.empty() ? Name.str() : (List + "," + Name).str());
}

SmallVector<Rule, 8> rewritersOf(const Function &F) {
  SmallVector<Rule, 8> Rules;
  for (StringRef Name : split(rewriters(F), ','))
    if (const RuleInfo *By = findRule(Name))
      Rules.push_back(By->Id);
  return Rules;
}

void inheritRewrites(Function &F, const Function &From) {
  for (Rule By : rewritersOf(From))
    noteRewrite(F, By);
}

bool isRewritten(const Function &F) { return F.hasFnAttribute(RewrittenAttribute); }

bool demandShields(Function &F) {
  if (!isRewritten(F) || any_of(instructions(F), isDemand))
    return false;
  IRBuilder<> Builder(WaveBuilder::startOf(F));
  auto *Type = FunctionType::get(Builder.getVoidTy(), Builder.getInt32Ty(), /*isVarArg=*/false);
  CallInst *Call = Builder.CreateCall(InlineAsm::get(Type, "", Demand, /*hasSideEffects=*/true),
                                      Builder.getInt32(0));
  // It stands in the way of no pass, and stays only because it is not known to return.
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  return true;
}

bool withdrawDemand(Function &F) {
  bool Found = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isDemand(I)) {
      I.eraseFromParent();
      Found = true;
    }
  if (!Found)
    return false;
  // A second round of optimisation may have inlined the function that had the attribute.
  F.addFnAttr(RewrittenAttribute, rewriters(F));
  for (Rule By : rewritersOf(F))
    if (!Toolchain::get().mayRun(By, F))
      F.getContext().diagnose(DiagnosticInfoUnsupported(
          F, "wavefold: " + infoOf(By).Name +
                 " rewrote this code, but this code generator cannot shield it. " +
                 "Optimise and generate code with the same LLVM and the same -global-isel"));
  return true;
}

} // namespace wavefold
