"""Checks that the folders of a source tree include only those above them, and form no cycle.

It also finds two types of one name, whose inline functions the linker would mix up.

Usage: check-layout.py ROOT
"""
import collections
import graphlib
import pathlib
import re
import sys

# As in docs/architecture.md.
LAYERS = ["headers", "isa", "lowering", "backend-passes", "clang-plugin", "executor", "tools",
          "examples", "tests"]
SUFFIXES = {".cpp", ".h", ".hpp", ".def", ".hip"}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
PRIVATE = re.compile(r"^namespace \{.*?^\} // namespace$", re.MULTILINE | re.DOTALL)
NAMESPACE = re.compile(r"^namespace (wavefold\S*) \{", re.MULTILINE)
TYPE = re.compile(r"^(?:template <.*> )?(?:struct|class|enum(?: class)?) (\w+) [:{]", re.MULTILINE)


def includes(root):
    """Yields each file of the tree with each file of the tree that it includes."""
    for layer in LAYERS:
        for file in sorted((root / layer).rglob("*")):
            if file.suffix not in SUFFIXES:
                continue
            for name in INCLUDE.findall(file.read_text(errors="replace")):
                places = [(folder / name).resolve() for folder in (file.parent, root)]
                found = next((place for place in places if place.is_file()), None)
                if found and found.is_relative_to(root):
                    yield file.relative_to(root), found.relative_to(root)


def namesakes(root):
    """Yields a complaint for each type that two files of one namespace define."""
    owners = {}
    for file in sorted(path for layer in LAYERS[1:-2] for path in (root / layer).rglob("*")):
        if file.suffix not in {".cpp", ".h"}:
            continue
        text = PRIVATE.sub("", file.read_text(errors="replace"))
        scope = "".join(NAMESPACE.findall(text)[:1])
        for name in TYPE.findall(text):
            first = owners.setdefault((scope, name), file)
            if first != file:
                yield f"{first.relative_to(root)} and {file.relative_to(root)} both define {name}"


def problems(root):
    yield from namesakes(root)
    uses = collections.defaultdict(dict)
    for file, header in includes(root):
        if header.parts[0] not in LAYERS[:LAYERS.index(file.parts[0]) + 1]:
            yield f"{file} includes {header}, whose folder is not above it"
        elif file.parent != header.parent:
            uses[file.parent].setdefault(header.parent, f"{file} includes {header}")
    if not uses:
        yield f"no folder of {root} includes another"
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        steps = sorted(uses[user][used] for used, user in zip(cycle, cycle[1:]))
        yield "folders include each other: " + ", and ".join(steps)


sys.exit("\n".join(problems(pathlib.Path(sys.argv[1]).resolve())) or 0)
