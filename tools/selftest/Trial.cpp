#include "tools/selftest/Trial.h"

#include "tools/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using wavefold::executor::CodeObject;

namespace wavefold::selftest {

static bool hasInstruction(const CodeObject &Code, StringRef Name) {
  const executor::Kernel &Kernel = Code.kernels().at("k");
  for (uint64_t At = Kernel.Entry; At < Kernel.Entry + Kernel.CodeSize;) {
    const executor::Instruction &Next = *Code.instructionAt(At);
    if (StringRef(Next.Text).contains(Name))
      return true;
    At += std::max(Next.Size, 4u);
  }
  return false;
}

std::string Installation::configFlag() const {
  return "--config=" + Prefix + "/share/wavefold/clang-" + utostr(LLVM_VERSION_MAJOR) + ".cfg";
}

Expected<std::string> outputOf(ArrayRef<std::string> Command) {
  Finished Program = execute(Command, /*SecondsToWait=*/60);
  if (Program.Status != 0)
    return createStringError("this command failed: " + join(Command, " ") + "\n" +
                             StringRef(Program.Output).rtrim());
  return Program.Output;
}

Expected<CodeObject> Trial::compile(std::string &Messages) const {
  StringRef Arch = Gpu;
  bool HasPlugin = Mode == Default || Mode == LinkTime;
  std::vector<std::string> Command = {With.Clang,
                                      Kernel.Path,
                                      Mode == Reference ? "-O0" : "-O3",
                                      "-w",
                                      "-nogpulib",
                                      "-fno-crash-diagnostics",
                                      "-I" + With.samples(),
                                      "-I" + With.Prefix + "/share/wavefold/include"};
  if (Arch.consume_back("_w64"))
    Command.emplace_back("-mwavefrontsize64");
  bool IsHip = StringRef(Kernel.Path).ends_with(".hip");
  if (IsHip)
    Command.insert(Command.end(), {"-std=c++17", "--offload-arch=" + Arch.str(), "-nogpuinc",
                                   "--cuda-device-only", "--no-gpu-bundle-output"});
  else
    Command.insert(Command.end(),
                   {"--target=amdgcn-amd-amdhsa", "-mcpu=" + Arch.str(), "-cl-std=CL2.0"});
  for (StringRef Flag : Kernel.items("Flags"))
    if (HasPlugin || !Flag.starts_with("-fplugin-arg"))
      Command.push_back(Flag.str());
  if (HasPlugin)
    Command.insert(Command.end(), {With.configFlag(), "-Rpass=wavefold"});
  // The linker generates the code also where that is the compiler's default.
  Command.insert(Command.end(),
                 {IsHip ? "-Xoffload-linker" : "-Xlinker", "-mllvm=-pass-remarks=wavefold"});
  if (Mode == LinkTime && IsHip)
    Command.emplace_back("-foffload-lto");
  else if (Mode == LinkTime)
    Command.insert(Command.end(), {"-flto", "-Xlinker",
                                   "--load-pass-plugin=" + With.Prefix + "/lib/wavefold-llvm-" +
                                       utostr(LLVM_VERSION_MAJOR) + ".so"});
  TemporaryFile Output("co");
  Command.insert(Command.end(), {"-mllvm", "-verify-machineinstrs", "-o", Output.path()});
  if (Error Failure = outputOf(Command).moveInto(Messages))
    return std::move(Failure);
  return CodeObject::load(Output.path());
}

Expected<Words> Trial::rightResult() const {
  if (!Kernel.field("Out").empty())
    return Kernel.numbers("Out");
  std::string Ignored;
  Expected<CodeObject> Plain = Trial{With, Kernel, Gpu, Reference}.compile(Ignored);
  Expected<Words> Out = Plain ? Kernel.run(*Plain) : Plain.takeError();
  if (!Out)
    return createStringError("without wavefold: " + toString(Out.takeError()));
  return Out;
}

Error Trial::run() const {
  std::string Remarks;
  Expected<CodeObject> Code = compile(Remarks);
  if (!Code)
    return Code.takeError();
  if (!StringRef(Remarks).contains(Remark))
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
  Expected<Words> Right = rightResult();
  if (!Right)
    return Right.takeError();
  for (auto [Index, Word] : enumerate(*Right))
    if ((*Out)[Index] != Word)
      return createStringError("out[" + Twine(Index) + "] is 0x" + utohexstr((*Out)[Index], true) +
                               ", not 0x" + utohexstr(Word, true));
  return Error::success();
}

} // namespace wavefold::selftest
