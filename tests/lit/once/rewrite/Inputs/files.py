"""Runs wavefold-rewrite on small projects in the folder that is its argument."""
import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop())
NAMES = Path(__file__).resolve().parents[3] / "Inputs/wave-names.h"
FLAGS = ["-nogpuinc", "--offload-arch=gfx90a"]
INCLUDE = b"#include <wavefold/wave.hpp>\n"
OLD = b"__attribute__((device)) inline long f() { return __builtin_amdgcn_read_exec(); }\n"
NEW = OLD.replace(b"__builtin_amdgcn_read_exec()", b"wavefold::active_mask().bits()")
BOM = b"\xef\xbb\xbf"
GAP = b"".join(b"int n%d;\n" % n for n in range(9))

# With OLD for the function, and @ where the include belongs.
LAYOUTS = {
    "plain.hip": b"@" + OLD,
    "no newline.hip": b"@" + OLD + GAP + OLD.replace(b" f(", b" g(")[:-1],
    "bom.hip": BOM + b"@" + OLD,
    "caf\u00e9 50%.hip": b"// caf\xe9\n@\n/// About f.\n" + OLD + b"// \xff\n",
    'quo"te.cu': b"#include <stddef.h> // size_t\n@#ifdef X\n#include <x.h>\n#endif\n" + OLD,
    "guard.h": b"/* Licence\n*/\n#ifndef G\n#define G\n@" + OLD + b"#endif\n",
    "once.h": b"#pragma once\n@namespace n {\n#include <stddef.h>\n" + OLD + b"}\n",
    "shared.cpp": b"#include <stddef.h>\nint n;\n#ifdef __HIP__\n@" + OLD + b"#endif\n",
    "elif.hip": b"@#ifdef X\n#elif __AMDGCN_WAVEFRONT_SIZE == 64\n#endif\n",
    "comment.hip": b"@/* static */ " + OLD.replace(b"{ ", b"{\n\n"),
    "macro namespace.hip": b"@#define NAMESPACE namespace n {\nNAMESPACE\nint n;\n#if 1\n" + OLD
                           + b"#endif\n}\n",
    "has-it.hip": INCLUDE + OLD,
}


def migrated(layout):
    return (layout.replace(b"@", INCLUDE)
            .replace(b"__builtin_amdgcn_read_exec()", b"wavefold::active_mask().bits()")
            .replace(b"__AMDGCN_WAVEFRONT_SIZE", b"WAVEFOLD_WAVE_SIZE"))


class Files(unittest.TestCase):
    def setUp(self):
        folder = ROOT / f"{self._testMethodName} 100%"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        os.chdir(folder)

    def rewrite(self, status, *arguments):
        done = subprocess.run(["wavefold-rewrite", *arguments], capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr.decode(errors="replace"))
        return done

    def layouts(self, line_end):
        for name, text in LAYOUTS.items():
            Path(name).write_bytes(text.replace(b"@", b"").replace(b"\n", line_end))
        return {name: migrated(text).replace(b"\n", line_end) for name, text in LAYOUTS.items()}

    def expect(self, texts):
        self.assertEqual({name: Path(name).read_bytes() for name in texts}, texts)

    def test_fix(self):
        for line_end in b"\n", b"\r\n":
            texts = self.layouts(line_end)
            self.rewrite(0, "--fix", *texts, "--", *FLAGS)
            self.expect(texts)
        self.assertEqual(self.rewrite(0, *texts, "--", *FLAGS).stdout, b"")
        self.assertEqual(sorted(os.listdir()), sorted(texts))

    def test_diff_and_yaml(self):
        texts = self.layouts(b"\r\n")
        diff = self.rewrite(1, "--export-fixes=fixes.yaml", *texts, "--", *FLAGS).stdout
        subprocess.run(["git", "init", "--quiet"], check=True)
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
        self.expect(texts)
        self.layouts(b"\r\n")
        subprocess.run(["clang-apply-replacements", "."], check=True)
        self.expect(texts)

    def project(self):
        Path("build").mkdir()
        Path("shared.h").write_bytes(OLD)
        Path("shared.h").chmod(0o640)
        Path("link.h").symlink_to("shared.h")
        Path("a.hip").write_text('#include "shared.h"\n')
        Path("b.cpp").write_text('#include "link.h"\n')
        Path("c.cpp").write_text("Not HIP, and never parsed.\n")
        Path("build/flags.rsp").write_text("-nogpuinc")
        commands = {
            "a.hip": "/opt/rocm/llvm/bin/clang++ @flags.rsp --offload-arch=gfx90a:xnack+ "
                     "--offload-arch=gfx1100 -Werror -MD -MF a.d -o a.o -x hip -c ../a.hip",
            "b.cpp": "ccache hipcc -nogpuinc --amdgpu-target=gfx900 -fgpu-rdc -o b.o -c ../b.cpp",
            "c.cpp": "g++ -fconserve-stack -c ../c.cpp",
        }
        Path("build/compile_commands.json").write_text(json.dumps([
            {"directory": os.path.abspath("build"), "file": f"../{name}", "command": command}
            for name, command in commands.items()]))

    def test_shared_header_is_edited_once(self):
        self.project()
        self.rewrite(0, "--fix", "-p", "build", "--header-filter=other")
        self.rewrite(0, "--fix", "-p", "build", "--checks=-legacy-exec", "a.hip")
        self.expect({"shared.h": OLD})
        self.assertEqual(self.rewrite(0, "--fix", "-p", "build").stderr.count(b"warning:"), 1)
        self.expect({"shared.h": INCLUDE + NEW})
        self.assertTrue(Path("link.h").is_symlink())
        self.assertEqual(Path("shared.h").stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(os.listdir("build")), ["compile_commands.json", "flags.rsp"])

    def test_file_that_fails_is_left_alone(self):
        texts = {"broken.hip": OLD + b"#ifndef __HIP_DEVICE_COMPILE__\nint = ;\n#endif\n",
                 "clash.hip": b"int wavefold;\n" + OLD}
        for name, text in {**texts, "good.hip": OLD}.items():
            Path(name).write_bytes(text)
        errors = self.rewrite(2, "--fix", *texts, "good.hip", "--", *FLAGS).stderr
        self.assertIn(b"'broken.hip' does not parse", errors)
        self.assertIn(b"'clash.hip' would not parse after the edits", errors)
        self.expect({**texts, "good.hip": INCLUDE + NEW})

    def test_header_is_verified_where_it_has_no_warning(self):
        texts = {"shared.h": b"#ifdef A\n" + OLD + b"#endif\n#ifdef A\n"
                             + OLD.replace(b" f(", b" g(") + b"#endif\n",
                 "a.hip": b'#define A\n#include "shared.h"\n',
                 "b.hip": b'int wavefold;\n#include "shared.h"\n'}
        for name, text in texts.items():
            Path(name).write_bytes(text)
        errors = self.rewrite(2, "--fix", "a.hip", "b.hip", "--", *FLAGS).stderr
        self.assertIn(b"'b.hip' would not parse after the edits", errors)
        self.expect(texts)

    def test_all_lanes_stays_in_a_header_that_other_files_may_launch(self):
        kernel = b"__global__ void k(int *p) { *p = __ballot(*p) == 0xffffffff; }\n"
        launch = b"void launch() { k<<<1, 64>>>(nullptr); }\n"
        names = b'#include "%s"\n' % bytes(NAMES)
        texts = {"k.h": kernel, "a.hip": names + b'#include "k.h"\n' + launch}
        for name, text in {**texts, "own.hip": names + kernel + launch}.items():
            Path(name).write_bytes(text)
        self.rewrite(1, "--fix", "a.hip", "own.hip", "--", "-fdeclspec", *FLAGS)
        self.expect(texts)
        self.assertIn(b"lane_mask::full()", Path("own.hip").read_bytes())

    def test_export_refuses_an_input(self):
        texts = {"t.inl": OLD, "a.hip": b'#include "t.inl"\n', "b.hip": b'#include "t.inl"\nint ='}
        for name, text in texts.items():
            Path(name).write_bytes(text)
        Path("link").symlink_to("t.inl")
        for output, unit in ("t.inl", "a.hip"), ("link", "a.hip"), ("t.inl", "b.hip"):
            done = self.rewrite(2, "--fix", f"--export-fixes={output}", unit, "--", *FLAGS)
            self.assertIn(b"which this run reads", done.stderr)
        self.expect(texts)
        self.project()
        for output in "build/compile_commands.json", "build/flags.rsp":
            before = {output: Path(output).read_bytes()}
            self.rewrite(2, f"--export-fixes={output}", "-p", "build")
            self.expect(before)

    def test_hard_link_is_named(self):
        Path("a.hip").write_bytes(OLD)
        os.link("a.hip", "other")
        errors = self.rewrite(0, "--fix", "a.hip", "--", *FLAGS).stderr
        self.assertIn(b"'a.hip' was a hard link", errors)
        self.expect({"a.hip": INCLUDE + NEW, "other": OLD})

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_owner_stays(self):
        Path("a.hip").write_bytes(OLD)
        os.chown("a.hip", 1234, 5678)
        self.assertNotIn(b"hard link", self.rewrite(0, "--fix", "a.hip", "--", *FLAGS).stderr)
        self.expect({"a.hip": INCLUDE + NEW})
        self.assertEqual((os.stat("a.hip").st_uid, os.stat("a.hip").st_gid), (1234, 5678))

    def test_rocm_7_errors_are_mended_all_or_not_at_all(self):
        start = b'#include "%s"\n' % bytes(NAMES)
        table = b"__device__ int table[warpSize];\n"
        shuffle = b"KERNEL k(int *p) { *p = __shfl_sync(0xffffffff, *p, 0); }\n"
        texts = {
            "typo.hip": start + table + shuffle + b"int n = missing;\n",
            "host.hip": start + shuffle + b"#define W warpSize\n__device__ int t[W];\n"
                                          b"void f() { k<<<1, W>>>(nullptr); }\n",
            "vote.hip": start + table + b"KERNEL k(u32 *p) { *p = __any_sync(p[1], *p); }\n",
        }
        for name, text in {**texts, "good.hip": start + table + shuffle}.items():
            Path(name).write_bytes(text)
        flags = ["--", "-fdeclspec", "-DROCM_7", "-DSYNC_TEMPLATES", *FLAGS]
        errors = self.rewrite(2, "--fix", *texts, "good.hip", *flags).stderr
        self.assertIn(b"'typo.hip' does not parse", errors)
        self.assertIn(b"'host.hip' has errors that no safe edit mends", errors)
        self.assertIn(b"'vote.hip' has errors that no safe edit mends", errors)
        self.assertRegex(errors, rb"vote.hip:2:.*edit not applied")
        self.assertRegex(errors, rb"vote.hip:3:.*no safe edit")
        self.expect({**texts, "good.hip": start + INCLUDE
                     + table.replace(b"warpSize", b"WAVEFOLD_WAVE_SIZE")
                     + shuffle.replace(b"0xffffffff", b"__activemask()")})

    def test_bad_arguments(self):
        Path("a.hip").write_bytes(OLD)
        Path("latin-1.hip").write_bytes(OLD.replace(b"exec()", b"exec(/* \xe9 */)"))
        for arguments, message in [
            ([], b"name a file"),
            (["b.hip", "--"], b"No such file"),
            ([".", "--"], b"is not a file"),
            (["-p", "nowhere"], b"no usable compile_commands.json"),
            (["--checks=x", "a.hip", "--"], b"no check 'x'"),
            (["--header-filter=(", "a.hip", "--"], b"no regular expression"),
            (["a.hip", "--", "-nogpuinc", "--offload-arch=gfx1"], b"gfx1"),
            (["--export-fixes=no/where", "a.hip", "--", *FLAGS], b"no/where"),
            (["--export-fixes=x.yaml", "latin-1.hip", "--", *FLAGS], b"is not UTF-8"),
        ]:
            self.assertIn(message, self.rewrite(2, *arguments).stderr)


unittest.main()
