#include "tests/support/Compile.h"

#include "tools/Process.h"

#include "lowering/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <ostream>

using namespace llvm;

namespace wavefold::test {
namespace {

std::vector<std::string> languageFlags(const Source &Input, const Build &How) {
  const Gpu &Target = How.Target;
  if (Input.Extension != "hip")
    return {"--target=amdgcn-amd-amdhsa", "-mcpu=" + Target.Arch, "-nogpulib", "-cl-std=CL2.0"};

  std::vector<std::string> Flags = {"-xhip", "-std=c++17", "--offload-arch=" + Target.Arch,
                                    "--cuda-device-only", "--no-gpu-bundle-output"};
  if (!StringRef(Input.Text).contains("hip_runtime.h")) {
    Flags.insert(Flags.end(), {"-nogpuinc", "-nogpulib"});
    return Flags;
  }
  Flags.emplace_back("--config=" WAVEFOLD_BINARY_DIR "/hip.cfg");
  if (How.With == Stock)
    Flags.insert(Flags.end(), {"-include", "wavefold/wave_size_macros.h"});
  // HIP refuses RDNA in wave64. Version 5 goes by the first macro alone, and 6 by the second.
  if (!Target.hasDefaultWaveSize())
    Flags.insert(Flags.end(), {"-U__gfx1030__", "-D__GFX7__"});
  return Flags;
}

} // namespace

unsigned Gpu::generation() const { return AMDGPU::getIsaVersion(Arch).Major; }

unsigned Gpu::permuteSource(unsigned Lane, unsigned Wanted) const {
  unsigned Reach = generation() == 10 || generation() == 11 ? 32 : WaveSize;
  return Lane - Lane % Reach + Wanted % Reach;
}

std::string Gpu::name() const { return hasDefaultWaveSize() ? Arch : Arch + "_w64"; }

static std::vector<Gpu> inEachWaveSize(StringRef Archs) {
  std::vector<Gpu> Result;
  for (StringRef Arch : split(Archs, ' ')) {
    if (AMDGPU::getIsaVersion(Arch).Major >= 10)
      Result.push_back({Arch.str(), 32});
    if (Arch != "gfx1250")
      Result.push_back({Arch.str(), 64});
  }
  return Result;
}

std::vector<Gpu> allGpus() { return inEachWaveSize(WAVEFOLD_ARCHS); }
std::vector<Gpu> knownGpus() { return inEachWaveSize(WAVEFOLD_ARCHS " " WAVEFOLD_FURTHER_ARCHS); }

std::vector<Gpu> allAndNewGpus() {
  std::vector<Gpu> Result = allGpus();
  append_range(Result, gpusNamed("gfx1151 gfx1170_w64 gfx1250"));
  return Result;
}

std::vector<Gpu> gpusNamed(StringRef Names) {
  std::vector<Gpu> Result = knownGpus();
  erase_if(Result, [&](const Gpu &Target) { return !executor::isAmong(Target.name(), Names); });
  return Result;
}

std::string Build::name() const {
  return Target.name() + (With == Plugin ? "_plugin_O" : "_stock_O") + utostr(OptLevel) +
         (GlobalISel ? "_gisel" : "");
}

std::vector<Build> builds(ArrayRef<Gpu> Targets, ArrayRef<Compiler> Compilers,
                          ArrayRef<unsigned> OptLevels) {
  std::vector<Build> Result;
  for (const Gpu &Target : Targets)
    for (Compiler With : Compilers)
      for (unsigned OptLevel : OptLevels)
        Result.push_back({Target, With, OptLevel});
  return Result;
}

Source Source::file(StringRef Path) {
  std::string Full =
      sys::path::is_absolute(Path) ? Path.str() : WAVEFOLD_SOURCE_DIR "/" + Path.str();
  return {Full, sys::path::extension(Path).substr(1).str(), contentsOf(Full)};
}

std::vector<std::string> compileCommand(const Source &Input, const Build &How) {
  std::vector<std::string> Command = {
      WAVEFOLD_CLANG, "-O" + utostr(How.OptLevel),
      "-w",           "-fno-crash-diagnostics",
      "-I",           WAVEFOLD_SOURCE_DIR,
      "-I",           std::string(WAVEFOLD_SOURCE_DIR) + "/headers"};
  append_range(Command, languageFlags(Input, How));
  if (!How.Target.hasDefaultWaveSize())
    Command.emplace_back("-mwavefrontsize64");
  if (How.With == Plugin)
    Command.insert(Command.end(), {"--config=" WAVEFOLD_CONFIG, "-mllvm", "-verify-machineinstrs"});
  if (How.GlobalISel)
    Command.insert(Command.end(), {"-mllvm", "-global-isel"});
  append_range(Command, How.Flags);
  return Command;
}

static Finished runClang(const Source &Input, std::vector<std::string> Command,
                         const std::string &Output) {
  TemporaryFile Written(Input.Extension, Input.Text);
  Command.insert(Command.end(), {Input.Path.empty() ? Written.path() : Input.Path, "-o", Output});
  return execute(Command);
}

std::string assemblyOf(const Source &Input, Build How) {
  How.Flags.emplace_back("-S");
  return runClang(Input, compileCommand(Input, How), "-").Output;
}

Expected<CodeObject> compile(const Source &Input, const Build &How, std::string *Messages) {
  TemporaryFile Output("co");
  std::vector<std::string> Command = compileCommand(Input, How);
  Finished Clang = runClang(Input, Command, Output.path());
  if (Clang.Status != 0)
    return createStringError("compilation failed: " + join(Command, " ") + "\n" + Clang.Output);
  if (Messages)
    *Messages = std::move(Clang.Output);
  return CodeObject::load(Output.path());
}

std::ostream &operator<<(std::ostream &Stream, const Gpu &Target) {
  return Stream << Target.name();
}
std::ostream &operator<<(std::ostream &Stream, const Build &How) { return Stream << How.name(); }

} // namespace wavefold::test
