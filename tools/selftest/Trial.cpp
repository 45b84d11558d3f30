#include "tools/selftest/Trial.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using wavefold::executor::CodeObject;

namespace wavefold::selftest {
namespace {

struct Scratch {
  Error create() {
    if (std::error_code Failure = sys::fs::createTemporaryFile("wavefold-selftest", "", Path))
      return createStringError("cannot create a temporary file: " + Failure.message());
    Remover.setFile(Path);
    return Error::success();
  }

  SmallString<128> Path;
  FileRemover Remover;
};

std::vector<std::string> compileCommand(const Installation &With, const Trial &What,
                                        const Sample &Kernel, bool UsesPlugin) {
  StringRef Arch = What.Gpu;
  std::vector<std::string> Command = {With.Clang,
                                      What.Path,
                                      "-O3",
                                      "-w",
                                      "-nogpulib",
                                      "-fno-crash-diagnostics",
                                      "-I" + With.samples(),
                                      "-I" + With.Prefix + "/share/wavefold/include"};
  if (Arch.consume_back("_w64"))
    Command.emplace_back("-mwavefrontsize64");
  bool IsHip = StringRef(What.Path).ends_with(".hip");
  if (IsHip)
    Command.insert(Command.end(), {"-std=c++17", "--offload-arch=" + Arch.str(), "-nogpuinc",
                                   "--cuda-device-only", "--no-gpu-bundle-output"});
  else
    Command.insert(Command.end(),
                   {"--target=amdgcn-amd-amdhsa", "-mcpu=" + Arch.str(), "-cl-std=CL2.0"});
  if (!UsesPlugin)
    return Command;

  Command.insert(Command.end(),
                 {With.configFlag(), "-Rpass=wavefold", "-mllvm", "-verify-machineinstrs"});
  for (StringRef Flag : Kernel.items("Flags"))
    Command.push_back(Flag.str());
  // The linker generates the code also where that is the compiler's default.
  Command.insert(Command.end(),
                 {IsHip ? "-Xoffload-linker" : "-Xlinker", "-mllvm=-pass-remarks=wavefold"});
  if (What.AtLinkTime && IsHip)
    Command.emplace_back("-foffload-lto");
  else if (What.AtLinkTime)
    Command.insert(Command.end(), {"-flto", "-Xlinker",
                                   "--load-pass-plugin=" + With.Prefix + "/lib/wavefold-llvm-" +
                                       utostr(LLVM_VERSION_MAJOR) + ".so"});
  return Command;
}

Expected<CodeObject> compile(std::vector<std::string> Command, std::string &Messages) {
  Scratch Output;
  if (Error Failure = Output.create())
    return std::move(Failure);
  Command.insert(Command.end(), {"-o", Output.Path.str().str()});
  if (Error Failure = outputOf(Command).moveInto(Messages))
    return std::move(Failure);
  return CodeObject::load(Output.Path);
}

bool hasInstruction(const CodeObject &Code, StringRef Name) {
  const executor::Kernel &Kernel = Code.kernels().at("k");
  for (uint64_t At = Kernel.Entry; At < Kernel.Entry + Kernel.CodeSize;) {
    const executor::Instruction &Next = *Code.instructionAt(At);
    if (StringRef(Next.Text).contains(Name))
      return true;
    At += std::max(Next.Size, 4u);
  }
  return false;
}

Expected<Words> rightResult(const Installation &With, const Trial &What, const Sample &Kernel) {
  if (!Kernel.field("Out").empty())
    return Kernel.numbers("Out");
  std::string Ignored;
  Expected<CodeObject> Stock = compile(compileCommand(With, What, Kernel, false), Ignored);
  Expected<Words> Out = Stock ? Kernel.run(*Stock) : Stock.takeError();
  if (!Out)
    return createStringError("without wavefold: " + toString(Out.takeError()));
  return Out;
}

} // namespace

std::string Installation::configFlag() const {
  return "--config=" + Prefix + "/share/wavefold/clang-" + utostr(LLVM_VERSION_MAJOR) + ".cfg";
}

Expected<std::string> outputOf(ArrayRef<std::string> Command) {
  constexpr unsigned SecondsToWait = 60;
  Scratch Log;
  if (Error Failure = Log.create())
    return std::move(Failure);
  std::string Output;
  SmallVector<StringRef> Words(Command.begin(), Command.end());
  int Status =
      sys::ExecuteAndWait(Words.front(), Words, std::nullopt,
                          {StringRef(), Log.Path.str(), Log.Path.str()}, SecondsToWait, 0, &Output);
  if (auto Printed = MemoryBuffer::getFile(Log.Path))
    Output.insert(0, (*Printed)->getBuffer());
  if (Status != 0)
    return createStringError("this command failed: " + join(Command, " ") + "\n" +
                             StringRef(Output).rtrim());
  return Output;
}

Error Trial::run(const Installation &With, const Sample &Kernel) const {
  std::string Remarks;
  Expected<CodeObject> Code = compile(compileCommand(With, *this, Kernel, true), Remarks);
  if (!Code)
    return Code.takeError();
  if (MustFire && !StringRef(Remarks).contains(" " + Name + ": "))
    return createStringError("the rule did not rewrite its kernel");

  Expected<Words> Out = Kernel.run(*Code);
  if (Kernel.field("Out") == "trap") {
    std::string Stop = toString(Out.takeError());
    return StringRef(Stop).contains("trapped")
               ? Error::success()
               : createStringError("the kernel did not trap. " + Stop);
  }
  if (!Out)
    return Out.takeError();
  if (StringRef Needed = Kernel.field("Needs"); !Needed.empty() && !hasInstruction(*Code, Needed))
    return createStringError("the code has no " + Needed);
  Expected<Words> Right = rightResult(With, *this, Kernel);
  if (!Right)
    return Right.takeError();
  for (auto [Index, Word] : enumerate(*Right))
    if ((*Out)[Index] != Word)
      return createStringError("out[" + Twine(Index) + "] is 0x" + utohexstr((*Out)[Index], true) +
                               ", not 0x" + utohexstr(Word, true));
  return Error::success();
}

} // namespace wavefold::selftest
