#include "tools/report/Runs.h"

#include "tools/report/Alignment.h"
#include "tools/report/run/KernelRun.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using wavefold::run::Verdict;

namespace wavefold::report {
namespace {

/// A kernel with the functions that it may call, and the other symbols that those name.
struct Reach {
  SetVector<const Comparison *> Functions;
  SetVector<StringRef> Symbols;
};

class CallGraph {
public:
  explicit CallGraph(ArrayRef<Comparison> All) {
    for (const Comparison &C : All)
      if (!C.Ours.IsKernel)
        Callable[C.Symbol] = &C;
  }

  Reach from(const Comparison &Kernel) const {
    Reach Found;
    Found.Functions.insert(&Kernel);
    for (size_t Next = 0; Next < Found.Functions.size(); ++Next) {
      bool Calls = false, NamesCallee = false;
      for (StringRef Line : Found.Functions[Next]->Ours.Lines) {
        Calls |= Line.contains("s_swappc") || Line.contains("s_swap_pc");
        if (!Line.contains("32@lo"))
          continue;
        StringRef Symbol = Line.rsplit(", ").second.split('@').first.trim('"');
        Found.Symbols.insert(Symbol);
        if (const Comparison *Callee = Callable.lookup(Symbol)) {
          Found.Functions.insert(Callee);
          NamesCallee = true;
        }
      }
      // A call through a pointer may go anywhere.
      if (Calls && !NamesCallee)
        for (const Comparison *Callee : make_second_range(Callable))
          Found.Functions.insert(Callee);
    }
    return Found;
  }

private:
  MapVector<StringRef, const Comparison *> Callable;
};

/// The instructions that do work. A branch's text changes with whatever it jumps over.
struct Disassembly {
  Disassembly(const executor::CodeObject &Code, StringRef Symbol) {
    executor::Symbol Function = Code.symbols().lookup(Symbol);
    for (uint64_t At = Function.Offset; At < Function.Offset + Function.Size;) {
      const executor::Instruction &I = *Code.instructionAt(At);
      if (I.Kind != executor::InstructionKind::Branch &&
          I.Kind != executor::InstructionKind::Other) {
        Lines.push_back(I.Text);
        Offsets.push_back(At);
      }
      At += std::max(I.Size, 4u);
    }
  }
  std::vector<std::string> Lines;
  std::vector<uint64_t> Offsets;
};

class Runner {
public:
  explicit Runner(const BuiltFiles &Files) : Files(Files) {
    Error Failure =
        joinErrors(joinErrors(link(Files.StockAssembly, Stock), link(Files.OurAssembly, Ours)),
                   run::Signatures::parse(Files.Signatures.read()).moveInto(Types));
    handleAllErrors(std::move(Failure),
                    [&](const ErrorInfoBase &Each) { Obstacle = Each.message(); });
  }

  Verdict run(const Reach &Code, uint64_t Seed) {
    if (!Obstacle.empty())
      return {Verdict::NotRun, Obstacle};
    for (StringRef Symbol : Code.Symbols)
      // What starts with a dot or __const is private, and has no entry.
      if (!Symbol.starts_with(".") && !Symbol.starts_with("__const.") &&
          !Ours->Code.symbols().contains(Symbol))
        return {Verdict::NotRun, "it uses '" + demangle(Symbol) + "', which another file defines"};

    bool IsFast = hasFlag({"-ffast-math", "-Ofast", "-ffp-model=fast", "-ffp-model=aggressive"});
    run::Builds Both = {
        *Stock,
        *Ours,
        Types,
        [&](bool WithPattern) { return withVariablesSet(WithPattern); },
        IsFast || hasFlag({"-funsafe-math-optimizations", "-fassociative-math", "-freciprocal-math",
                           "-fplugin-arg-wavefold-reorder-floats"}),
        IsFast || hasFlag({"-ffinite-math-only", "-fno-honor-nans", "-fno-honor-infinities"})};
    DenseSet<uint64_t> Reached;
    Verdict Result = runKernel(Both, Code.Functions.front()->Symbol, Seed, Reached);
    for (const Comparison *Function : Code.Functions) {
      countReached(Function->Symbol, Reached, Result);
      for (const Remark &Each : Function->Remarks)
        if (Each.Rewritten && Result.Kind == Verdict::Differs)
          Result.Rules.emplace(StringRef(Each.Text).split(": ").first);
    }
    return Result;
  }

private:
  bool hasFlag(ArrayRef<StringRef> Any) const {
    return any_of(Files.Clang.What.Flags, [&](StringRef Flag) { return is_contained(Any, Flag); });
  }

  Error link(const TemporaryFile &Assembly, std::optional<run::Build> &Into) const {
    Expected<std::string> Bytes = Files.Clang.link(Assembly);
    Expected<executor::CodeObject> Code =
        Bytes ? executor::CodeObject::parse(*Bytes) : Bytes.takeError();
    if (Code)
      Into.emplace(std::move(*Code));
    return Code.takeError();
  }

  const run::Build *withVariablesSet(bool WithPattern) {
    auto [Known, IsNew] = WithVariablesSet.try_emplace(WithPattern);
    if (IsNew) {
      TemporaryFile Assembly("s");
      std::string Flag =
          WithPattern ? "-ftrivial-auto-var-init=pattern" : "-ftrivial-auto-var-init=zero";
      // Without this build, a difference just stays unexplained.
      if (expectedToOptional(Files.Clang.buildStock(Assembly, Flag)))
        consumeError(link(Assembly, Known->second));
    }
    return Known->second ? &*Known->second : nullptr;
  }

  void countReached(StringRef Symbol, const DenseSet<uint64_t> &Reached, Verdict &Result) const {
    Disassembly Before(Stock->Code, Symbol), After(Ours->Code, Symbol);
    const uint64_t *Offset = After.Offsets.data();
    for (const AlignedRow &Row : align(Before.Lines, After.Lines))
      if (!Row.Right.empty()) {
        Result.Rewritten += !Row.Matches;
        Result.Reached += Reached.contains(*Offset++) && !Row.Matches;
      }
  }

  const BuiltFiles &Files;
  std::optional<run::Build> Stock, Ours;
  std::map<bool, std::optional<run::Build>> WithVariablesSet;
  run::Signatures Types;
  /// Why no kernel of the file can run.
  std::string Obstacle;
};

} // namespace

void runKernels(MutableArrayRef<Comparison> Functions, const BuiltFiles &Files,
                const Settings &Chosen, Progress &Status) {
  const CallGraph Calls(Functions);
  std::vector<std::pair<Comparison *, Reach>> Changed;
  for (Comparison &C : Functions) {
    if (!C.Ours.IsKernel || !Chosen.chooses(C))
      continue;
    Reach Code = Calls.from(C);
    C.NeedsRun = any_of(Code.Functions, std::mem_fn(&Comparison::isChanged));
    if (C.NeedsRun)
      Changed.emplace_back(&C, std::move(Code));
    else
      C.Run = {Verdict::NotRun, "the code is the same in both builds"};
  }
  if (Changed.empty())
    return;
  Runner Both(Files);
  for (auto [Index, Each] : enumerate(Changed)) {
    auto &[Kernel, Code] = Each;
    Status.note("running kernel " + Twine(Index + 1) + " of " + Twine(Changed.size()) + " in " +
                Kernel->File + " for " + Kernel->Target);
    Kernel->Run = Both.run(Code, *Chosen.Seed);
  }
}

} // namespace wavefold::report
