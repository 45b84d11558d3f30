// What wavefold-report reads and writes.
// DEFINE: %{flags} = -nogpuinc -nogpulib -IInputs --offload-arch=gfx900
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s "it's é.hip" && cp %s k.hip
// RUN: ln -s %S/../Inputs Inputs

// Names keep their accents and apostrophes, and a function that other files may call is reported.
// RUN: wavefold-report "it's é.hip" -- %{flags} -fgpu-rdc | FileCheck %s
// CHECK: function exported(unsigned int) in it's é.hip
// CHECK: kernel größe(unsigned int*) in it's é.hip
// CHECK: gfx900 it's é.hip:[[#]]: rewritten: shuffle

// A name in Latin-1 leaves the page and the JSON valid UTF-8, and a symbol may hold a semicolon.
// RUN: python3 %S/Inputs/report-latin1.py %s %{flags} -DODD_SYMBOL | FileCheck %s --check-prefix=ODD
// ODD: caf\ufffd.hip 'a;"b' 1 0 ['lane-range', 'lane-shield', 'shuffle']

// A config file of the user's that loads the plugin does not make both builds alike.
// RUN: ln -s %build build && echo @build/share/wavefold/clang-%llvm.cfg > wrapper.cfg
// RUN: wavefold-report k.hip -- %{flags} --config=./wrapper.cfg | grep "1 -> 0"

// An output is written through a link, and never over a source or the other output.
// RUN: touch target.json && ln -s target.json link.json
// RUN: wavefold-report k.hip --json=link.json -- %{flags} && grep '"format": 1' target.json
// RUN: not wavefold-report --html "it's é.hip" k.hip -- %{flags} 2>&1 | grep "name of a source file"
// RUN: not wavefold-rewrite --export-fixes "it's é.hip" k.hip -- %{flags} 2>&1 | grep "name of a source"
// RUN: cmp %s "it's é.hip"
// RUN: not wavefold-report k.hip --json=- --html=- -- %{flags} 2>&1 | grep "cannot both write"
// RUN: not wavefold-report k.hip --html=absent/r.html -- %{flags} 2>&1 | grep "absent/r.html"

// Nor over anything else that the run reads, whatever its name, and even if a compile fails.
// RUN: mkdir sub && echo '// table' | tee 'sub/a "b".inc' sub/system > sub/forced
// RUN: echo '#include <a "b".inc>' > sub/outer.inc && ln -s 'sub/a "b".inc' alias.html
// RUN: cp k.hip user.txt && echo '#include "outer.inc"' >> user.txt && echo -DX > sub/flags
// DEFINE: %{refuses} = 2>&1 | grep "would overwrite"
// RUN: not wavefold-report user.txt --json=./user.txt -- %{flags} -Isub %{refuses}
// RUN: not wavefold-report user.txt --html=alias.html -- %{flags} -Isub %{refuses}
// RUN: not wavefold-report user.txt --json=sub/outer.inc -- %{flags} -isystem sub %{refuses}
// RUN: not wavefold-report k.hip --json=sub/forced -- %{flags} -includesub/forced %{refuses}
// RUN: not wavefold-report k.hip --json=sub/flags -- %{flags} @sub/flags %{refuses}
// RUN: not wavefold-report k.hip --json=sub/flags -- %{flags} --config=./sub/flags %{refuses}
// RUN: echo '#include "sub/system"' > broken.hip && echo '#error' >> broken.hip
// RUN: not wavefold-report k.hip broken.hip --json=sub/system -- %{flags} %{refuses}
// RUN: cat alias.html sub/system sub/forced | grep -x "// table" | count 3

// A file counts once and in its release build, and one that fails is named in every output.
// RUN: echo '[{"directory": "%/t", "file": "k.hip", "command": "clang++ %{flags} -g -c k.hip"}, \
// RUN:   {"directory": "%/t", "file": "k.hip", "command": "clang++ %{flags} -O2 -c k.hip -o a.o"}, \
// RUN:   {"directory": "%/t", "file": "k.hip", "command": "clang++ %{flags} -O2 -c k.hip -o b.o"}, \
// RUN:   {"directory": "%/t", "file": "<no>.hip", "command": "clang++ -c <no>.hip"}]' \
// RUN:   > compile_commands.json
// RUN: not wavefold-report -p . --json=r.json --html=r.html | grep "^ *gfx900 .* -> " | count 1
// RUN: grep '"no GPU is named for <no>.hip' r.json
// RUN: grep "no GPU is named for &lt;no&gt;.hip" r.html
// RUN: ln -s compile_commands.json database.json
// RUN: not wavefold-report -p . k.hip --json=database.json %{refuses}
// RUN: wavefold-report -p . k.hip | grep "1 -> 0"
#include "bare.h"

__device__ u32 exported(u32 mine) { return __builtin_amdgcn_ds_bpermute(partner(1) * 4, mine); }
__global__ void größe(u32 *values) { values[tx()] = exported(values[tx()]); }

#ifdef ODD_SYMBOL
__global__ void odd(u32 *values) asm("a;\"b");
__global__ void odd(u32 *values) { values[tx()] = exported(values[tx()]); }
#endif
