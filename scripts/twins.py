#!/usr/bin/env python3
"""Compares idioms built with the plugin against their hand-tuned twins built by stock Clang.

A pair is met if the idiom needs no more vector, LDS or memory instructions than its twin, and no
more scalar ones (two more, where the twin saves vector ones). A fallback for partial waves does not
count, nor do the comparison and the branch that lead to it. Exits with 1 if a pair is missed.
"""
import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KINDS = ("vector", "scalar", "lds", "memory")
Counts = dict[str, int]


def meets(counts: Counts, stock: Counts, twin: Counts) -> bool:
    slack = {"scalar": 2 * (twin["vector"] < stock["vector"]) + 2 * (counts["fallback"] > 0)}
    return all(counts[kind] <= twin[kind] + slack.get(kind, 0) for kind in KINDS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build/llvm-22")
    parser.add_argument("--gpus", default="gfx900,gfx90a,gfx942,gfx1030,gfx1100,gfx1201")
    options = parser.parse_args()
    tool = options.build / "bin/wavefold-report"
    if not tool.exists():
        parser.error(f"{tool} is not built; run scripts/build.sh first")

    report = subprocess.run(
        [tool, "--json=-", f"--offload-arch={options.gpus}",
         ROOT / "tests/execution/pairs/all.hip", "--", "-std=c++17",
         f"--config={options.build.resolve()}/hip.cfg", "-fplugin-arg-wavefold-shape-guard=off"],
        stdout=subprocess.PIPE, check=False)
    if report.returncode:
        return report.returncode
    functions = {(f["symbol"], f["target"]): f for f in json.loads(report.stdout)["functions"]}

    pairs = by_stock = by_plugin = 0
    for (name, gpu), idiom in functions.items():
        if (f"{name}_hand", gpu) not in functions:
            continue
        twin = functions[f"{name}_hand", gpu]["stock"]
        pairs += 1
        by_stock += meets(idiom["stock"], idiom["stock"], twin)
        if meets(idiom["wavefold"], idiom["stock"], twin):
            by_plugin += 1
        else:
            counts = ", ".join(f"{k} {idiom['wavefold'][k]} against {twin[k]}" for k in KINDS)
            print(f"missed: {name} on {gpu}: {counts}")
    print(f"Of {pairs} pairs, stock Clang meets {by_stock} and wavefold {by_plugin}.")
    return 0 if 0 < pairs == by_plugin else 1


if __name__ == "__main__":
    sys.exit(main())
