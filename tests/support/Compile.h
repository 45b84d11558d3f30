// Compiles and links a test kernel, with stock Clang or with the plugin.
#pragma once

#include "executor/launch/Launch.h"

#include <iosfwd>

namespace wavefold::test {

using executor::CodeObject;
using executor::Dim3;
using executor::Launch;

struct Gpu {
  std::string Arch;
  unsigned WaveSize;

  /// 9 to 12.
  unsigned generation() const;
  bool hasDefaultWaveSize() const { return WaveSize == (generation() == 9 ? 64 : 32); }
  /// The lane that ds_bpermute reads when Lane asks for Wanted. On GFX10 and GFX11 it stays in
  /// the lane's half of a wave64.
  unsigned permuteSource(unsigned Lane, unsigned Wanted) const;
  /// gfx942, gfx1100, gfx1100_w64
  std::string name() const;
};

/// Every GPU that this build can compile for, RDNA in both wave sizes.
std::vector<Gpu> allGpus();
/// With newer GPUs and generic targets, for which HIP's headers or libraries may be missing.
std::vector<Gpu> knownGpus();
/// With one build of each newer GPU, for a test that needs no HIP.
std::vector<Gpu> allAndNewGpus();
/// Those of knownGpus() that have one of the space-separated names.
std::vector<Gpu> gpusNamed(llvm::StringRef Names);

enum Compiler { Stock, Plugin };

struct Build {
  Gpu Target;
  Compiler With = Plugin;
  unsigned OptLevel = 3;
  bool GlobalISel = false;
  std::vector<std::string> Flags = {};

  /// Keeps every rewrite, for a test of a rule in a kernel too small to gain by it.
  Build withoutTrials() const {
    Build Same = *this;
    if (With == Plugin)
      Same.Flags.emplace_back("-fplugin-arg-wavefold-disable=never-dearer");
    return Same;
  }

  /// gfx1100_w64_plugin_O3. It leaves out Flags.
  std::string name() const;
};

/// Every combination.
std::vector<Build> builds(llvm::ArrayRef<Gpu> Targets, llvm::ArrayRef<Compiler> Compilers,
                          llvm::ArrayRef<unsigned> OptLevels = {3});

/// HIP, OpenCL C or LLVM IR. HIP that names hip_runtime.h gets HIP's headers and the device
/// libraries, which take over a second; other HIP can include "tests/support/MiniHip.h".
struct Source {
  /// Path is absolute or relative to the project's root. Its extension is .hip, .cl or .ll.
  static Source file(llvm::StringRef Path);
  static Source hip(std::string Text) { return {"", "hip", std::move(Text)}; }
  static Source openCL(std::string Text) { return {"", "cl", std::move(Text)}; }
  static Source ir(std::string Text) { return {"", "ll", std::move(Text)}; }

  std::string Path, Extension, Text;
};

/// Plugin builds run the machine verifier. An error holds the command and the compiler's output.
/// Messages gets that output after a success.
llvm::Expected<CodeObject> compile(const Source &Input, const Build &How,
                                   std::string *Messages = nullptr);

/// The assembly, or the compiler's output if it fails.
std::string assemblyOf(const Source &Input, Build How);

/// The compiler's arguments, without input and output.
std::vector<std::string> compileCommand(const Source &Input, const Build &How);

std::ostream &operator<<(std::ostream &Stream, const Gpu &Target);
std::ostream &operator<<(std::ostream &Stream, const Build &How);

} // namespace wavefold::test
