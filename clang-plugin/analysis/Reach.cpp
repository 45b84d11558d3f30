#include "clang-plugin/analysis/Reach.h"

#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxReachDepth = 8;

std::optional<uint64_t> Reach::valueOnWave64(const Expr &E) const {
  if (std::optional<uint64_t> Value = Facts.constantOf(E))
    return Value;
  return Facts.isNamedWaveSize(E) ? std::optional<uint64_t>(64) : std::nullopt;
}

static bool holds(BinaryOperatorKind Comparison, uint64_t Left, uint64_t Right) {
  if (Left == Right)
    return llvm::is_contained({BO_EQ, BO_LE, BO_GE}, Comparison);
  return Comparison == BO_NE || Comparison == (Left < Right ? BO_LT : BO_GT) ||
         Comparison == (Left < Right ? BO_LE : BO_GE);
}

bool Reach::excludesHighLanes(const Expr &Condition, bool Outcome, unsigned Depth) const {
  if (Depth > MaxReachDepth)
    return false;
  if (std::optional<uint64_t> Value = Facts.constantOf(Condition))
    return (*Value != 0) != Outcome;
  const Expr &E = *Facts.resolve(*Condition.IgnoreParenCasts()).IgnoreParenCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(&E); Not && Not->getOpcode() == UO_LNot)
    return excludesHighLanes(*Not->getSubExpr(), !Outcome, Depth + 1);
  const auto *Operator = dyn_cast<BinaryOperator>(&E);
  if (!Operator)
    return false;
  const Expr *Left = Operator->getLHS(), *Right = Operator->getRHS();
  BinaryOperatorKind How = Operator->getOpcode();
  if (Operator->isLogicalOp()) {
    bool ByLeft = excludesHighLanes(*Left, Outcome, Depth + 1);
    bool ByRight = excludesHighLanes(*Right, Outcome, Depth + 1);
    return (How == BO_LAnd) == Outcome ? ByLeft || ByRight : ByLeft && ByRight;
  }
  if (!Operator->isRelationalOp() && !Operator->isEqualityOp())
    return false;

  if (!Outcome)
    How = BinaryOperator::negateComparisonOp(How);
  std::optional<uint64_t> A = valueOnWave64(*Left), B = valueOnWave64(*Right);
  if (A && B)
    return !holds(How, *A, *B);
  if (A) {
    std::swap(A, B);
    Left = Right;
    How = BinaryOperator::reverseComparisonOp(How);
  }
  // Not `lane == 0`: the one lane that stores a result stands for the whole wave.
  return B && (How == BO_LT || How == BO_LE) && !holds(How, 32, *B) && holds(How, 1, *B) &&
         (Facts.threadAxis(*Left) == 0u || Facts.isLane(*Left));
}

bool Reach::onlyLowLanesVote(const Expr &Mask) const {
  const auto *Vote = dyn_cast<CallExpr>(&Facts.resolve(Mask));
  return Vote &&
         isCallTo(*Vote, {"__ballot", "__ballot64", "__ballot_sync", "__builtin_amdgcn_ballot_w64",
                          "ballot"}) &&
         Vote->getNumArgs() > 0 && excludesHighLanes(*Vote->getArg(Vote->getNumArgs() - 1), true);
}

bool Reach::isUnderGuard(const Body &In, const Expr &E) {
  return UnderGuard.under(Conditions.around(In, E), [&](bool Outer, const Guard &Test) {
    return Outer ||
           (Test.Case ? valueOnWave64(*Test.Condition) == 64u && Facts.constantOf(*Test.Case) == 32u
                      : excludesHighLanes(*Test.Condition, Test.Outcome));
  });
}

bool Reach::highLanesRun(const Body &In, const Expr &E) {
  return !isUnderGuard(In, E) && highLanesEnter(In);
}

bool Reach::isInstantiatedFor(const Body &In, unsigned Size) const {
  return llvm::any_of(In.Expressions, [&](const Expr *E) {
    const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E);
    return Argument && namesWaveSize(nameOf(Argument->getParameter())) &&
           Facts.constantOf(*E) == Size;
  });
}

unsigned Reach::mostThreadsOf(const FunctionDecl &Kernel) const {
  const auto *Bounds = Kernel.getAttr<AMDGPUFlatWorkGroupSizeAttr>();
  const auto *Launch = Kernel.getAttr<CUDALaunchBoundsAttr>();
  const Expr *Limit = Bounds ? Bounds->getMax() : Launch ? Launch->getMaxThreads() : nullptr;
  return Limit ? Facts.constantOf(*Limit).value_or(MaxBlockThreads) : MaxBlockThreads;
}

bool Reach::highLanesEnter(const Body &In) {
  llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  if (CallDepth > MaxSteps)
    return true;
  // A recursive call adds no way in.
  if (auto [Known, IsNew] = Entered.try_emplace(&In, !In.Function); !IsNew || !In.Function)
    return Known->second;

  SmallVector<Reference> Calls = Index.callsOf(In);
  bool Result = !isInstantiatedFor(In, 32) &&
                (Calls.empty() || llvm::any_of(Calls, [&](const Reference &Call) {
                   return highLanesRun(*Call.In, *Call.Where);
                 }));
  if (Result && isKernel(*In.Function)) {
    Result =
        mostThreadsOf(*In.Function) > 32 && llvm::any_of(shapesOf(In), [](const BlockShape &Shape) {
          return Shape.threads() == BlockShape::Unknown || Shape.threads() > 32;
        });
  }
  return Entered[&In] = Result;
}

bool Reach::worksInHalfWaves(const Body &In) {
  auto [Known, IsNew] = HalfWaves.try_emplace(&In);
  if (IsNew)
    Known->second =
        llvm::any_of(In.Expressions, [&](const Expr *E) { return Facts.groupsThreadsBy32(*E); });
  return Known->second;
}

void Reach::addKernelShapes(const FunctionDecl &Kernel, SmallVectorImpl<BlockShape> &Shapes) {
  BlockShape Declared = declaredShape(Kernel, WaveSize);
  if (Declared.threads())
    return Shapes.push_back(Declared);
  if (!Sites)
    Sites = LaunchSites::find(Context, /*InSystemHeadersToo=*/false);
  KernelUses Uses = Sites->Kernels.lookup(Kernel.getCanonicalDecl());
  for (const Launch &Site : Uses.Launches)
    Shapes.push_back(likelyShape(Site, *Sites, Context, Specific));
  if (Uses.Launches.empty() || Uses.Escapes)
    Shapes.push_back(Declared);
}

const Reach::Origins &Reach::originsOf(const Body &In) {
  auto [Known, IsNew] = KnownOrigins.try_emplace(&In);
  auto &[Callers, Shapes] = Known->second;
  if (!IsNew)
    return Known->second;
  Callers.insert(&In);
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    const FunctionDecl *Function = Callers[Next]->Function;
    if (Function && Function->isTemplated())
      continue;
    if (Function && isKernel(*Function))
      addKernelShapes(*Function, Shapes);
    else if (!Function || Index.referencesTo(*Function).empty() || Next > MaxSteps)
      Shapes.emplace_back();
    else
      for (const Reference &Call : Index.referencesTo(*Function))
        Callers.insert(Call.In);
  }
  if (Shapes.empty())
    Shapes.emplace_back();
  return Known->second;
}

bool Reach::runsInFullWaves(const Body &In) {
  auto FillsWaves = [](const BlockShape &Shape) {
    return Shape.xAlignment() >= 64 || (Shape.threads() && Shape.threads() % 64 == 0);
  };
  auto HasNoOtherWayIn = [&](const Body *Caller) {
    const FunctionDecl *Function = Caller->Function;
    if (Function->isTemplated() || FillsWaves(declaredShape(*Function, WaveSize)))
      return true;
    // Other files may launch or call what a header defines.
    return Context.getSourceManager().isInMainFile(Function->getLocation()) &&
           llvm::all_of(Index.referencesTo(*Function), [&](const Reference &Call) {
             return !isUnderGuard(*Call.In, *Call.Where);
           });
  };
  const Origins &From = originsOf(In);
  return llvm::all_of(From.Shapes, FillsWaves) && llvm::all_of(From.Callers, HasNoOtherWayIn);
}

} // namespace wavefold
