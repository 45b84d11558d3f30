#include "tools/rewrite/Passes.h"

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;
using namespace clang::tooling;

namespace wavefold {

static Arguments driverCommand(const CompileCommand &Command, StringRef OnlyGpu) {
  // Clang's own headers must be those of the Clang that parses.
  Arguments Line = {WAVEFOLD_CLANG, "-xhip"};
  llvm::append_range(Line, portableArguments(Command));
  Line = getClangSyntaxOnlyAdjuster()(Line, Command.Filename);

  Arguments Last = {"-w", "-nogpulib", "-isystem", headerSearchPath()};
  if (!OnlyGpu.empty())
    Last.insert(Last.end(), {"--no-offload-arch=all", ("--offload-arch=" + OnlyGpu).str(),
                             "--cuda-device-only", "-mno-wavefrontsize64",
                             "-U__AMDGCN_WAVEFRONT_SIZE", "-U__AMDGCN_WAVEFRONT_SIZE__"});
  return getInsertArgumentAdjuster(Last, ArgumentInsertPosition::END)(Line, Command.Filename);
}

std::vector<Arguments> passesOf(const CompileCommand &Command, StringRef OnlyGpu,
                                DiagnosticsEngine &Diags,
                                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  Arguments Line = driverCommand(Command, OnlyGpu);
  SmallVector<const char *> Pointers;
  for (const std::string &Argument : Line)
    Pointers.push_back(Argument.c_str());
  clang::driver::Driver Driver(Line.front(), llvm::sys::getDefaultTargetTriple(), Diags,
                               "wavefold-rewrite", std::move(Files));
  std::unique_ptr<clang::driver::Compilation> Jobs(Driver.BuildCompilation(Pointers));

  std::vector<Arguments> Passes;
  if (!Jobs || Diags.hasErrorOccurred())
    return Passes;
  for (const clang::driver::Command &Job : Jobs->getJobs())
    if (llvm::is_contained(Job.getArguments(), StringRef("-fsyntax-only")))
      llvm::append_range(Passes.emplace_back(1, Line.front()), Job.getArguments());
  return Passes;
}

} // namespace wavefold
