"""Reads assembly, and fails if a kernel NAME_header is longer than NAME_builtin."""
import re
import sys

counts = {}
for name, body in re.findall(r"^(\w+):.*?\n(.*?)s_endpgm", sys.stdin.read(), re.M | re.S):
    opcodes = re.findall(r"^\t([a-z]\w+)", body, re.M) + re.findall(r":: (v_\w+)", body)
    counts[name] = sum(not re.match("s_(wait|nop|delay|clause)", opcode) for opcode in opcodes)

names = [name.removesuffix("_header") for name in counts if name.endswith("_header")]
longer = [name for name in names if counts[f"{name}_header"] > counts[f"{name}_builtin"]]
for name in names:
    print(name, counts[f"{name}_header"], counts[f"{name}_builtin"])
sys.exit(f"longer than the builtin: {longer}" if longer or not names else 0)
