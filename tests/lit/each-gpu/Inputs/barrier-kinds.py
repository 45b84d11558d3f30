"""Prints what each barrier of each function in an RDNA listing orders.

whole: it empties the vector cache. lds: it does not. lds-after-loads: it does not, but it follows
vector loads, and none is outstanding. It fails if a barrier leaves an LDS write outstanding.
"""
import re
import sys

listing = open(sys.argv[1]).read()
for name, body in re.findall(r"^(\w+):.*?\n(.*?)^\.Lfunc_end", listing, re.M | re.S):
    lines = [line.strip() for line in body.splitlines()]
    kinds = []
    for at, line in enumerate(lines):
        if not re.match(r"s_barrier(_signal.*)?$", line):
            continue
        before = "\n".join(lines[:at])
        since_write = re.split(r"ds_(?:write|store)", before)[1:]
        assert not since_write or re.search(r"lgkmcnt\(0\)|dscnt 0x0", since_write[-1]), name
        since_load = re.split(r"(?:global|flat)_load", before)[1:]
        after = re.split(r"ds_|(?:global|flat)_(?:load|store)", "\n".join(lines[at:]))[0]
        if re.search(r"gl0_inv|global_inv", after):
            kinds.append("whole")
        elif since_load and re.search(r"vmcnt\(0\)|loadcnt(_dscnt)? 0x0", since_load[-1]):
            kinds.append("lds-after-loads")
        else:
            kinds.append("lds")
    if kinds:
        print(f"{name}:", *kinds)
