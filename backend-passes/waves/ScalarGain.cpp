#include "backend-passes/waves/ScalarGain.h"

#include "lowering/Compat.h"
#include "lowering/WaveBuilder.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavefold {

/// The scalar unit reads whole words, and neither LDS nor scratch.
static bool canBeScalar(const LoadInst &Load) {
  unsigned Space = Load.getPointerAddressSpace();
  return Load.isSimple() && Load.getAlign() >= 4 &&
         (Space == AMDGPUAS::GLOBAL_ADDRESS || Space == AMDGPUAS::CONSTANT_ADDRESS);
}

static bool runsOnScalarUnit(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return canBeScalar(*Load);
  if (I.isTerminator() || isa<PHINode>(I))
    return true;
  auto IsInteger = [](const Value *V) { return V->getType()->isIntOrPtrTy(); };
  return !I.mayReadOrWriteMemory() && IsInteger(&I) && all_of(I.operands(), IsInteger);
}

/// These cost nothing on the vector unit either. A constant offset folds into a load or a store.
static bool isFree(const Instruction &I) {
  return isa<CastInst, PHINode, FreezeInst>(I) ||
         ((isa<GetElementPtrInst, AddOperator>(I) || I.getOpcode() == Instruction::Or) &&
          isa<Constant>(I.getOperand(I.getNumOperands() - 1)));
}

void ScalarGain::add(const Instruction &I, UniformityInfo &After) {
  if (!runsOnScalarUnit(I))
    return;
  if (I.isTerminator())
    ++Branches;
  else if (isa<LoadInst>(I))
    ++Loads;
  else if (!isFree(I))
    Arithmetic += I.isIntDivRem() ? 4 : 1;
  Crossings += any_of(I.users(), [&](const User *U) {
    return compat::isDivergent(After, U) || !runsOnScalarUnit(*cast<Instruction>(U));
  });
}

bool ScalarGain::pays() const {
  // The readfirstlane is a vector instruction too, and one saved is not worth the SGPRs.
  constexpr unsigned Overhead = 2;
  return Loads || Branches || Arithmetic > Crossings + Overhead;
}

std::string ScalarGain::describe() const {
  return formatv("loads: {0}, branches: {1}, arithmetic: {2}", Loads, Branches, Arithmetic);
}

} // namespace wavefold
