#include "lowering/Remarks.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace wavefold {

/// Debug information does not say which headers are the system's.
static bool isInToolchain(const DILocation &Frame) {
  auto IsInPath = [&](StringRef Folder) { return Frame.getFilename().contains(Folder); };
  return Frame.getScope()->getSubprogram()->getName().starts_with("__") ||
         any_of(std::array{"include/hip/", "include/c++/", "lib/clang/", "include/wavefold/",
                           "headers/wavefold/"},
                IsInPath);
}

/// A rewrite inside an inlined __shfl is no news about HIP's header, so this picks the innermost
/// inlined frame that the user wrote.
static DiagnosticLocation userLocation(const Function &F, const DebugLoc &Where) {
  for (const DILocation *Frame = Where.get(); Frame; Frame = Frame->getInlinedAt())
    if (Frame->getLine() && (!Frame->getInlinedAt() || !isInToolchain(*Frame)))
      return DebugLoc(Frame);
  return F.getSubprogram();
}

namespace {

struct Saying {
  bool IsRewrite;
  Rule Id;
  DebugLoc Where;
  std::string Text;
};

/// A linker may optimise on several threads.
thread_local DenseMap<const Function *, std::vector<Saying>> HeldBack;

} // namespace

template <class Remark> static void emit(const Function &F, const Saying &Said) {
  StringRef Name = infoOf(Said.Id).Name;
  OptimizationRemarkEmitter(&F, /*BFI=*/nullptr).emit([&] {
    return Remark("wavefold", Name, userLocation(F, Said.Where), &F.getEntryBlock())
           << (Name + ": " + Said.Text).str();
  });
}

static void say(const Function &F, bool IsRewrite, Rule Id, const DebugLoc &Where,
                const Twine &Text) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(F, "wavefold"))
    return;
  Saying Said = {IsRewrite, Id, Where, Text.str()};
  if (auto Found = HeldBack.find(&F); Found != HeldBack.end())
    Found->second.push_back(std::move(Said));
  // Debian's device libraries have functions without names, and LLVM cannot read their records back.
  else if (F.hasName())
    (IsRewrite ? emit<OptimizationRemark> : emit<OptimizationRemarkMissed>)(F, Said);
}

void remarkRewritten(Rule Id, const Function &F, const DebugLoc &Where, const Twine &What) {
  say(F, /*IsRewrite=*/true, Id, Where, What);
}

void remarkMissed(Rule Id, const Function &F, const DebugLoc &Where, const Twine &Why) {
  say(F, /*IsRewrite=*/false, Id, Where, Why);
}

HeldRemarks::HeldRemarks(const Function &F) : Held(&F) { HeldBack.try_emplace(Held); }

HeldRemarks::~HeldRemarks() { HeldBack.erase(Held); }

void HeldRemarks::forgetRewrites() {
  erase_if(HeldBack[Held], [](const Saying &Said) { return Said.IsRewrite; });
}

void HeldRemarks::release(const Function &Owner) {
  std::vector<Saying> All = std::move(HeldBack[Held]);
  HeldBack.erase(std::exchange(Held, nullptr));
  for (const Saying &Said : All)
    say(Owner, Said.IsRewrite, Said.Id, Said.Where, Said.Text);
}

} // namespace wavefold
