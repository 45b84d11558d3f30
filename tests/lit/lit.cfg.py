"""Tests in once/ run once; those in each-gpu/ run for every GPU and wave size.

Substitutions:
  %clang      stock Clang          %hip-cfg  finds HIP's headers and libraries
  %plugin     -fplugin alone       %config   the config file
  %opt, %llc  with the pass module; %stock-opt and %stock-llc without
  %cmake-hip  CMake options that find this Clang and HIP
  %build      the build folder     %llvm     its LLVM major      %root  the source tree
  %names      flags for a HIP file that includes Inputs/wave-names.h
  %verify     the same, to parse it for gfx90a under -verify
  %s, %S, %t  come quoted; inside quotes, write %/s, %/S and %/t
For the GPU at hand, which in once/ is gfx900:
  %gpu        Clang flags for assembly of a HIP file without headers, under the machine verifier
  %gpu-hip    the same with HIP's headers and libraries
  %gpu-cl     the same for OpenCL C
  %mcpu       the GPU for opt and llc     %arch, %wave  its name and wave size
  %check      FileCheck on the test with the prefixes CHECK, GFX9 to GFX12, W32 or W64,
              SDWA or NOSDWA, RDNA, LLVM19 to LLVM24, and BEFORE23 or FROM23, as they apply
"""
import glob
import os
import shlex
import shutil

import lit.formats

params = lit_config.params  # noqa: F821
suite = config  # noqa: F821
build, tools, llvm = params["build"], params["tools"], params["llvm"]
arch, wave = params.get("arch", "gfx900"), params.get("wave", "64")
family = "GFX" + arch[3:-2]
rdna = family != "GFX9"

suite.name = "wavefold"
suite.test_format = lit.formats.ShTest()
suite.suffixes = [".hip", ".cl", ".ll", ".mir", ".test"]
suite.excludes = ["Inputs"]
suite.test_source_root = os.path.dirname(__file__)
suite.test_exec_root = f"{build}/tests/lit/{arch}-{wave}"
gpu = f"{arch}_w64" if rdna and wave == "64" else arch
if "arch" in params and gpu not in os.environ.get("WAVEFOLD_TEST_GPUS", gpu).split():
    suite.unsupported = True
# conda keeps FileCheck in libexec.
suite.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", tools, f"{tools}/../libexec/llvm", os.environ["PATH"]])

prefixes = [family, f"W{wave}", "SDWA" if family in ("GFX9", "GFX10") else "NOSDWA", f"LLVM{llvm}"]
prefixes += ["RDNA"] if rdna else []
prefixes += ["BEFORE23" if int(llvm) < 23 else "FROM23"]
suite.available_features.update(prefix.lower() for prefix in prefixes)
suite.available_features.add(arch)
suite.available_features.update(f"has-{known}" for known in params["archs"].split(","))

quote = shlex.quote
passes = quote(f"{build}/lib/wavefold-llvm-{llvm}.so")
llc_load = "-load-pass-plugin" if int(llvm) >= 24 else "-load"
hip_cfg = quote(f"--config={build}/hip.cfg")
wide = rdna and wave == "64"
assembly = "-mllvm -verify-machineinstrs -S -o -" + (" -mwavefrontsize64" if wide else "")
device = f"-x hip --offload-arch={arch} --cuda-device-only --no-gpu-bundle-output {assembly}"
# HIP refuses RDNA in wave64. Version 5 goes by the first macro alone, and 6 by the second.
hip = f"{device} {hip_cfg}" + (" -U__gfx1030__ -D__GFX7__" if wide else "")

# CMake splits CMAKE_HIP_FLAGS at every space, quoted or not.
if " " not in build:
    suite.available_features.add("cmake-hip")
cmake_hip = shlex.join([
    f"-DCMAKE_HIP_COMPILER={tools}/clang++",
    f"-DCMAKE_HIP_COMPILER_ROCM_ROOT={build}/rocm-root",
    f"-DCMAKE_HIP_FLAGS={hip_cfg}",
])

suite.recursiveExpansionLimit = 3
suite.substitutions += [
    ("%clang", "clang"),
    ("%hip-cfg", hip_cfg),
    ("%cmake-hip", cmake_hip),
    ("%plugin", quote(f"-fplugin={build}/lib/wavefold-clang-{llvm}.so")),
    ("%config", quote(f"--config={build}/share/wavefold/clang-{llvm}.cfg")),
    ("%opt", f"opt -load-pass-plugin={passes}"),
    ("%llc", f"llc -verify-machineinstrs {llc_load}={passes}"),
    ("%stock-opt", "opt"),
    ("%stock-llc", "llc"),
    ("%build", quote(build)),
    ("%llvm", llvm),
    ("%root", quote(os.path.abspath(f"{suite.test_source_root}/../.."))),
    ("%verify", "-x hip --offload-arch=gfx90a --cuda-device-only -fsyntax-only %names "
                "-I%root/headers -Xclang -verify"),
    ("%names", "-nogpuinc -nogpulib -fdeclspec -std=c++17 -I%root/tests/lit/Inputs"),
    ("%gpu-hip", hip),
    ("%gpu-cl", f"-target amdgcn-amd-amdhsa -mcpu={arch} -nogpulib -cl-std=CL2.0 {assembly}"),
    ("%gpu", f"{device} -nogpuinc -nogpulib -I{quote(suite.test_source_root)}/Inputs"),
    ("%mcpu", f"-mtriple=amdgcn-amd-amdhsa -mcpu={arch} -mattr=+wavefrontsize{wave}"),
    ("%arch", arch),
    ("%wave", wave),
    ("%check", f"FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,{','.join(prefixes)}"),
]

# hipcc and hipRTC are ROCm's own, and can load wavefold only if they are built on this LLVM.
if shutil.which("hipcc") and glob.glob(f"{tools}/../lib/clang/{llvm}/amdgcn/bitcode"):
    suite.available_features.add("rocm")
if int(llvm) >= 22:
    suite.available_features.add("from22")

if os.geteuid() == 0:
    suite.available_features.add("root")

# Each is both a feature and a substitution, where the system has such a file.
for name, pattern in [
    ("other-llvm", f"/usr/lib/llvm-{19 if llvm == '22' else 22}/bin"),
    ("ccache", "/usr/bin/ccache"),
    ("chromium", "/usr/bin/chromium"),
    ("dpkg-deb", "/usr/bin/dpkg-deb"),
    ("debian-ockl", "/usr/lib/*/amdgcn/bitcode/ockl.bc"),
]:
    for path in glob.glob(pattern)[:1]:
        suite.available_features.add(name)
        suite.substitutions.append((f"%{name}", path))

# lit leaves its paths bare, and `rm -rf %t` must not split at a space in the checkout's path.
suite.substitutions += [(f"%{path}", f'"%/{path}"') for path in "sSt"]
