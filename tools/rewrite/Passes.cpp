#include "tools/rewrite/Passes.h"

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;
using namespace clang::tooling;
namespace path = llvm::sys::path;

namespace wavefold {

std::string includeFolder() {
  std::string Program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return (path::parent_path(path::parent_path(Program)) + "/include").str();
}

/// hipcc takes every C++ file for HIP.
static bool usesHipcc(const CompileCommand &Command) {
  return path::filename(Command.CommandLine.front()).starts_with("hipcc") &&
         path::extension(Command.Filename) != ".c";
}

bool compilesHip(const CompileCommand &Command) {
  const Arguments &Line = Command.CommandLine;
  const StringRef Language[] = {"-x", "hip"};
  return !Line.empty() &&
         (usesHipcc(Command) || path::extension(Command.Filename) == ".hip" ||
          llvm::is_contained(Line, "-xhip") ||
          std::search(Line.begin(), Line.end(), Language, std::end(Language)) != Line.end());
}

/// What the build's compiler would know by where it is installed.
static std::optional<std::string> rocmAround(StringRef Compiler) {
  for (StringRef Folder = path::parent_path(Compiler); !Folder.empty();
       Folder = path::parent_path(Folder))
    if (llvm::sys::fs::exists(Folder + "/include/hip/hip_version.h"))
      return Folder.str();
  return std::nullopt;
}

static Arguments driverCommand(const CompileCommand &Command, StringRef OnlyGpu) {
  Arguments Line = Command.CommandLine;
  for (const ArgumentsAdjuster &Adjust :
       {getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster(),
        getClangSyntaxOnlyAdjuster()})
    Line = Adjust(Line, Command.Filename);
  for (std::string &Argument : Line)
    if (StringRef Gpus = Argument; Gpus.consume_front("--amdgpu-target="))
      Argument = ("--offload-arch=" + Gpus).str();

  Arguments First = {"-xhip"}, Last = {"-w", "-nogpulib", "-isystem", includeFolder()};
  if (std::optional<std::string> Rocm = rocmAround(Line.front()))
    First.push_back("--rocm-path=" + *Rocm);
  if (!OnlyGpu.empty())
    Last.insert(Last.end(), {"--no-offload-arch=all", ("--offload-arch=" + OnlyGpu).str(),
                             "--cuda-device-only", "-mno-wavefrontsize64",
                             "-U__AMDGCN_WAVEFRONT_SIZE", "-U__AMDGCN_WAVEFRONT_SIZE__"});
  Line = getInsertArgumentAdjuster(First, ArgumentInsertPosition::BEGIN)(Line, Command.Filename);
  Line = getInsertArgumentAdjuster(Last, ArgumentInsertPosition::END)(Line, Command.Filename);
  // Clang's own headers must be those of the Clang that parses.
  Line.front() = WAVEFOLD_CLANG;
  return Line;
}

std::vector<Arguments> passesOf(const CompileCommand &Command, StringRef OnlyGpu,
                                DiagnosticsEngine &Diags,
                                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  Arguments Line = driverCommand(Command, OnlyGpu);
  SmallVector<const char *> Pointers;
  for (const std::string &Argument : Line)
    Pointers.push_back(Argument.c_str());
  driver::Driver Driver(Line.front(), llvm::sys::getDefaultTargetTriple(), Diags,
                        "wavefold-rewrite", std::move(Files));
  std::unique_ptr<driver::Compilation> Jobs(Driver.BuildCompilation(Pointers));

  std::vector<Arguments> Passes;
  if (!Jobs || Diags.hasErrorOccurred())
    return Passes;
  for (const driver::Command &Job : Jobs->getJobs())
    if (llvm::is_contained(Job.getArguments(), StringRef("-fsyntax-only")))
      llvm::append_range(Passes.emplace_back(1, Line.front()), Job.getArguments());
  return Passes;
}

} // namespace wavefold
