#include "tools/report/Compile.h"

#include "tools/HipCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace wavefold::report {
namespace {

bool makesWarningsErrors(StringRef Flag) {
  return Flag.starts_with("-Werror") || Flag == "-pedantic-errors";
}

/// Clang lists one header a line, with a backslash before each backslash and quote.
void readHeaders(StringRef List, StringRef Directory, std::vector<std::string> &Headers) {
  for (StringRef Line : split(List, '\n')) {
    std::string Path;
    for (; !Line.empty(); Line = Line.substr(1)) {
      Line.consume_front("\\");
      Path += Line.take_front();
    }
    if (!Path.empty())
      Headers.push_back(pathFrom(Directory, Path));
  }
}

/// If the command fails, the error is \p Failure and then what it printed.
Expected<std::string> printedBy(ArrayRef<std::string> Command, const Twine &Failure) {
  Finished Clang = execute(Command, /*SecondsToWait=*/0);
  if (Clang.Status != 0)
    return createStringError(Failure + ":\n" + withoutRemarks(Clang.Output));
  return Clang.Output;
}

} // namespace

Expected<std::string> Compiler::build(const TemporaryFile &Assembly, bool WithPlugin,
                                      ArrayRef<std::string> First,
                                      ArrayRef<std::string> Last) const {
  TemporaryFile Included("txt");
  std::vector<std::string> Arguments = {Clang.str(), "-working-directory", What.Directory};
  if (!What.IsOpenMP)
    Arguments.emplace_back("--driver-mode=g++");
  append_range(Arguments, First);
  for (StringRef Flag : What.Flags)
    if (!makesWarningsErrors(Flag) && (WithPlugin || !Flag.starts_with("-fplugin-arg-wavefold-")))
      Arguments.push_back(Flag.str());
  append_range(Arguments, Last);
  if (WithPlugin)
    Arguments.insert(Arguments.end(), std::begin(MessageFlags), std::end(MessageFlags));
  else
    Arguments.emplace_back("-w");
  Arguments.insert(Arguments.end(), {"-Xclang", "-sys-header-deps", "-Xclang",
                                     "-header-include-file", "-Xclang", Included.path()});
  std::string Failure = What.File + " does not compile for " + What.Target +
                        (WithPlugin ? " with the plugin" : " with stock Clang");
  const std::vector<std::string> Output = {"-fverbose-asm", "-S", "-o", Assembly.path()};
  auto Run = [&](std::vector<std::string> Command, ArrayRef<std::string> Input,
                 ArrayRef<std::string> To) {
    append_range(Command, To);
    append_range(Command, Input);
    return printedBy(Command, Failure);
  };
  std::string Gpu = "--offload-arch=" + What.Target;
  // For OpenMP, Clang only writes IR. A second run generates the code, as the linker would.
  TemporaryFile Bitcode("bc");
  Expected<std::string> Printed =
      What.IsOpenMP
          ? Run(Arguments, {Gpu, "--offload-device-only", What.File},
                {"-c", "-emit-llvm", "-o", Bitcode.path()})
          : Run(Arguments,
                {Gpu, "--cuda-device-only", "--no-gpu-bundle-output", "-x", "hip", What.File},
                Output);
  if (Printed && What.IsOpenMP) {
    std::vector<std::string> Generator = {
        Clang.str(), "--target=amdgcn-amd-amdhsa",      "-mcpu=" + What.Target, "-nogpulib",
        "-w",        What.isOptimised() ? "-O3" : "-O0"};
    append_range(Generator, concat<const std::string>(First, Last));
    if (Error Problem = Run(Generator, Bitcode.path(), Output).takeError())
      return Problem;
  }
  readHeaders(Included.read(), What.Directory, Headers);
  return Printed;
}

Expected<std::string> Compiler::buildStock(const TemporaryFile &Assembly,
                                           ArrayRef<std::string> More) const {
  // The user's own config file may load the plugin, which must then leave the code alone.
  return build(Assembly, false,
               {"-isystem", headerSearchPath(), "-include", "wavefold/wave_size_macros.h",
                "-fplugin-arg-wavefold-checks-only"},
               More);
}

Expected<std::string> Compiler::buildWithPlugin(const TemporaryFile &Assembly,
                                                ArrayRef<std::string> More) const {
  return build(Assembly, true,
               {"--config=" + installPrefix() + "/share/wavefold/clang-" +
                utostr(LLVM_VERSION_MAJOR) + ".cfg"},
               More);
}

Expected<std::string> Compiler::link(const TemporaryFile &Assembly) const {
  TemporaryFile Linked("co");
  std::vector<std::string> Arguments = {
      Clang.str(),  "--target=amdgcn-amd-amdhsa", "-mcpu=" + What.Target,
      "-nogpulib",  "-Wl,--noinhibit-exec",       "-o",
      Linked.path()};
  copy_if(What.Flags, std::back_inserter(Arguments), [](StringRef Flag) {
    return Flag.ends_with("wavefrontsize64") || Flag.starts_with("-mcode-object-version");
  });
  Arguments.insert(Arguments.end(), {"-x", "assembler", Assembly.path()});
  if (Error Failure = printedBy(Arguments, "its assembly does not link").takeError())
    return Failure;
  return Linked.read();
}

} // namespace wavefold::report
