// cells[t] += cells[t + 2]; cells[t] += cells[t + 1];  -->  a wavefold::wave_barrier() between them
// The compiler sees that one thread's two cells differ, and so may read the second before it writes the first.
#include "clang-plugin/checks/Checker.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr unsigned MaxPointerDepth = 4, MaxWritesKept = 4, MaxDistances = 16;
constexpr llvm::StringLiteral Barrier = "wavefold::wave_barrier()";

/// array[base + offset], where the base follows from the thread and the offset is the same in all.
struct CellUse {
  const ArraySubscriptExpr *At;
  const ValueDecl *Array;
  SmallVector<int64_t, 0> Base, Offsets;
  /// The statements around it, outermost first.
  SmallVector<const Stmt *, 8> Path;
};

enum class Exchange { None, WithinWaves, BetweenWaves };

class StepFinder {
public:
  StepFinder(Checker &C, const Body &In) : C(C), In(In) {}

  void walk(const Stmt *S) {
    if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S))
      return;
    size_t FirstRead = Reads.size(), SyncsBefore = Syncs;
    Path.push_back(S);
    for (const Stmt *Child : S->children())
      walk(Child);
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->isAssignmentOp())
      noteWrite(*Assignment->getLHS());
    else if (const auto *Load = dyn_cast<ImplicitCastExpr>(S);
             Load && Load->getCastKind() == CK_LValueToRValue)
      noteRead(*Load->getSubExpr());
    Path.pop_back();
    if (maySynchronise(*S)) {
      ++Syncs;
      Written.clear();
    }
    if (isa<ForStmt, WhileStmt, DoStmt>(S)) {
      for (const CellUse &Read : drop_begin(Reads, Syncs == SyncsBefore ? FirstRead : Reads.size()))
        checkNextTurn(*S, Read);
      Reads.truncate(FirstRead);
    }
  }

  bool isShared(const Expr &Pointer, unsigned Depth = 0) const {
    const Expr *E = Pointer.IgnoreParenCasts();
    if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
      return isShared(*Sum->getLHS(), Depth);
    const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(*E));
    if (!Variable || Depth == MaxPointerDepth)
      return false;
    const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
    if (!Parameter)
      return Variable->hasAttr<CUDASharedAttr>() ||
             (Variable->getInit() && isShared(*Variable->getInit(), Depth + 1));
    const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    const Body *Owner = Function ? C.Index.bodyOf(*Function) : nullptr;
    if (!Owner || isa<CXXMethodDecl>(Function))
      return false;
    return llvm::any_of(
        C.Index.referencesTo(*Function).take_front(MaxWritesKept), [&](const Reference &Use) {
          const auto *Call = Use.In->user<CallExpr>(*Use.Where);
          unsigned Place = Parameter->getFunctionScopeIndex();
          return Call && Place < Call->getNumArgs() && isShared(*Call->getArg(Place), Depth + 1);
        });
  }

private:
  /// A library's function that returns a value, such as fmaxf, is no barrier unless it is named as one.
  bool maySynchronise(const Stmt &S) const {
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (!Call)
      return isa<AsmStmt>(S);
    const FunctionDecl *Callee = Call->getDirectCallee();
    return !Callee || Call->getType()->isVoidType() ||
           (C.Index.bodyOf(*Callee) && !soleReturn(Callee)) ||
           nameHolds(Callee->getNameAsString(), {"syncthreads", "barrier", "fence", "atomic"});
  }

  std::optional<CellUse> asCellUse(const Expr &E) const {
    const auto *Cell = dyn_cast<ArraySubscriptExpr>(E.IgnoreParens());
    if (!Cell || Cell->getType().isVolatileQualified() || !isShared(*Cell->getBase()))
      return std::nullopt;
    const ValueDecl *Array = namedDecl(*Cell->getBase()->IgnoreParenImpCasts());
    Numbers Base = C.Numbers.numbersOf(*Cell->getIdx()), Offsets = {{0}};
    if (const auto *Sum = dyn_cast<BinaryOperator>(&C.Meanings.strip(*Cell->getIdx()));
        Base.From != Numbers::ByThread && Sum && Sum->isAdditiveOp()) {
      Base = C.Numbers.numbersOf(*Sum->getLHS());
      Offsets = C.Numbers.numbersOf(*Sum->getRHS());
      for (int64_t &Offset : Offsets.All)
        Offset *= Sum->getOpcode() == BO_Sub ? -1 : 1;
    }
    if (!Array || Base.From != Numbers::ByThread || Offsets.From != Numbers::Uniform ||
        !Offsets.isKnown() || Offsets.All.size() > MaxDistances)
      return std::nullopt;
    return CellUse{Cell, Array, llvm::to_vector<0>(Base.All), llvm::to_vector<0>(Offsets.All),
                   Path};
  }

  void noteWrite(const Expr &Target) {
    if (std::optional<CellUse> Write = asCellUse(Target); Write && Write->Offsets.size() == 1) {
      auto &Latest = Written[Write->Array];
      Latest.insert(Latest.begin(), std::move(*Write));
      Latest.truncate(std::min<size_t>(Latest.size(), MaxWritesKept));
    }
  }

  void noteRead(const Expr &Source) {
    std::optional<CellUse> Read = asCellUse(Source);
    if (!Read)
      return;
    if (Read->Offsets.size() > 1)
      return Reads.push_back(std::move(*Read));
    for (const CellUse &Write : Written[Read->Array]) {
      auto *Own =
          std::mismatch(Read->Path.begin(), Read->Path.end(), Write.Path.begin(), Write.Path.end())
              .first;
      if (Own != Read->Path.end() && isa<CompoundStmt>(Own[-1]) &&
          report(Write, *Read, C.fix().insertBefore(**Own, Barrier + ";", /*OnOwnLine=*/true),
                 **Own))
        return;
    }
  }

  /// A loop over distances, which the compiler unrolls.
  void checkNextTurn(const Stmt &Loop, const CellUse &Read) {
    const auto *For = dyn_cast<ForStmt>(&Loop);
    const auto *While = dyn_cast<WhileStmt>(&Loop);
    const auto *Block = dyn_cast<CompoundStmt>(For     ? For->getBody()
                                               : While ? While->getBody()
                                                       : cast<DoStmt>(Loop).getBody());
    Fix Remedy = C.fix();
    if (Block && !Block->body_empty())
      Remedy.insertBefore(*Block->body_front(), Barrier + ";", /*OnOwnLine=*/true);
    else if (const Expr *Condition = For && !For->getConditionVariable()       ? For->getCond()
                                     : While && !While->getConditionVariable() ? While->getCond()
                                                                               : nullptr)
      Remedy.insertBefore(*Condition, Barrier + ",", /*OnOwnLine=*/false);
    for (const CellUse &Write : Written[Read.Array])
      if (llvm::is_contained(Write.Path, &Loop) && report(Write, Read, Remedy, Loop))
        return;
  }

  Exchange exchangeBetween(const CellUse &Write, const CellUse &Read) {
    int64_t Distance = Read.Base.front() - Write.Base.front();
    Threads Writers = C.PresentThreads.threadsAt(In, *Write.At),
            Readers = C.PresentThreads.threadsAt(In, *Read.At);
    llvm::DenseMap<int64_t, unsigned> WriterOf;
    for (auto [Thread, Cell] : llvm::enumerate(Write.Base)) {
      if (Read.Base[Thread] - Cell != Distance)
        return Exchange::None;
      if (Writers[Thread])
        WriterOf.try_emplace(Cell + Write.Offsets.front(), Thread);
    }
    Exchange Found = Exchange::None;
    for (auto [Thread, Cell] : llvm::enumerate(Read.Base))
      for (int64_t Offset : Read.Offsets)
        if (auto Writer = WriterOf.find(Cell + Offset);
            Readers[Thread] && Distance + Offset != Write.Offsets.front() &&
            Writer != WriterOf.end())
          Found = std::max(Found, Writer->second / C.WaveSize == Thread / C.WaveSize
                                      ? Exchange::WithinWaves
                                      : Exchange::BetweenWaves);
    return Found;
  }

  bool report(const CellUse &Write, const CellUse &Read, const Fix &Remedy, const Stmt &Step) {
    Exchange Found = exchangeBetween(Write, Read);
    // Without a bound on the threads, the block may well be one wave.
    bool IsBounded = !C.PresentThreads.threadsAt(In, *Write.At).all();
    if (Found == Exchange::None || !Reported.insert(&Step).second)
      return Found != Exchange::None;
    std::string Problem = "this reads what another thread has written to shared memory, with no "
                          "barrier between them, so it may get the old value; ";
    if (Found == Exchange::WithinWaves)
      C.report(Read.At->getExprLoc(), Problem + "put " + Barrier + " between the steps", Remedy);
    else
      C.report(Read.At->getExprLoc(),
               Problem + "put __syncthreads() between the steps" +
                   (IsBounded ? "" : ", or " + Barrier.str() + " if the block is one wave"));
    return true;
  }

  Checker &C;
  const Body &In;
  SmallVector<const Stmt *, 8> Path;
  /// Since the last call that may be a barrier, with the latest first.
  llvm::DenseMap<const ValueDecl *, SmallVector<CellUse, 0>> Written;
  /// Those at several distances, in the loops that are being walked.
  SmallVector<CellUse, 0> Reads;
  size_t Syncs = 0;
  llvm::SmallPtrSet<const Stmt *, 8> Reported;
};

} // namespace

void checkStepsWithoutSync(Checker &C) {
  for (const Body &In : C.Index.bodies()) {
    StepFinder Finder(C, In);
    auto IsSharedCell = [&](const Expr *E) {
      const auto *Cell = dyn_cast<ArraySubscriptExpr>(E);
      return Cell && Finder.isShared(*Cell->getBase());
    };
    if (In.isCompiled() && llvm::any_of(In.Expressions, IsSharedCell) &&
        C.PresentThreads.wavesFollowX(In))
      Finder.walk(In.Function->getBody());
  }
}

} // namespace wavefold
