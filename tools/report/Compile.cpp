#include "tools/report/Compile.h"

#include "tools/HipCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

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
Expected<std::string> printedBy(ArrayRef<StringRef> Command, const Twine &Failure) {
  Capture Printed;
  std::string Problem;
  bool Failed = sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                                    {StringRef(), Printed.path(), Printed.path()}, 0, 0, &Problem);
  Expected<std::string> Output = Printed.read();
  if (Output && Failed)
    return createStringError(Failure + ":\n" + Problem + withoutRemarks(*Output));
  return Output;
}

} // namespace

Capture::Capture()
    : Failure(sys::fs::createTemporaryFile("wavefold-report", "txt", Path)), Remover(Path) {}

Expected<std::string> Capture::read() const {
  auto Buffer = Failure ? Failure : MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot use a temporary file: " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Expected<std::string> Compiler::build(const Capture &Assembly, bool WithPlugin,
                                      ArrayRef<std::string> First,
                                      ArrayRef<std::string> Last) const {
  Capture Included;
  std::string Architecture = "--offload-arch=" + What.Target;
  std::vector<StringRef> Arguments = {Clang, "--driver-mode=g++", "-working-directory",
                                      What.Directory};
  append_range(Arguments, First);
  for (StringRef Flag : What.Flags)
    if (!makesWarningsErrors(Flag) && (WithPlugin || !Flag.starts_with("-fplugin-arg-wavefold-")))
      Arguments.push_back(Flag);
  append_range(Arguments, Last);
  if (WithPlugin)
    append_range(Arguments, MessageFlags);
  else
    Arguments.emplace_back("-w");
  Arguments.insert(Arguments.end(), {"-Xclang", "-sys-header-deps", "-Xclang",
                                     "-header-include-file", "-Xclang", Included.path()});
  Arguments.insert(Arguments.end(),
                   {Architecture, "--cuda-device-only", "--no-gpu-bundle-output", "-fverbose-asm",
                    "-S", "-o", Assembly.path(), "-x", "hip", What.File});

  Expected<std::string> Printed =
      printedBy(Arguments, What.File + " does not compile for " + What.Target +
                               (WithPlugin ? " with the plugin" : " with stock Clang"));
  Expected<std::string> HeaderList = Included.read();
  if (!HeaderList)
    return joinErrors(Printed.takeError(), HeaderList.takeError());
  readHeaders(*HeaderList, What.Directory, Headers);
  return Printed;
}

Expected<std::string> Compiler::buildStock(const Capture &Assembly,
                                           ArrayRef<std::string> More) const {
  // The user's own config file may load the plugin, which must then leave the code alone.
  return build(Assembly, false,
               {"-isystem", headerSearchPath(), "-include", "wavefold/wave_size_macros.h",
                "-fplugin-arg-wavefold-checks-only"},
               More);
}

Expected<std::string> Compiler::buildWithPlugin(const Capture &Assembly,
                                                ArrayRef<std::string> More) const {
  return build(Assembly, true,
               {"--config=" + installPrefix() + "/share/wavefold/clang-" +
                utostr(LLVM_VERSION_MAJOR) + ".cfg"},
               More);
}

Expected<std::string> Compiler::link(const Capture &Assembly) const {
  Capture Linked;
  std::string Processor = "-mcpu=" + What.Target;
  std::vector<StringRef> Arguments = {Clang,        "--target=amdgcn-amd-amdhsa", Processor,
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
