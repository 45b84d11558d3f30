"""Reports on a copy of SOURCE with a name in Latin-1, and decodes the outputs strictly.

Usage: report-latin1.py SOURCE FLAG...
"""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

name = os.fsdecode(b"caf\xe9.hip")
shutil.copy(sys.argv[1], name)
subprocess.run(["wavefold-report", name, "--json=odd.json", "--html=odd.html", "--", *sys.argv[2:]],
               stdout=subprocess.DEVNULL, check=True)
assert "caf\ufffd.hip" in Path("odd.html").read_text("utf-8")
for function in json.loads(Path("odd.json").read_text("utf-8"))["functions"]:
    print(ascii(function["file"]).strip("'"), ascii(function["symbol"]), function["stock"]["lds"],
          function["wavefold"]["lds"], [remark["rule"] for remark in function["remarks"]])
