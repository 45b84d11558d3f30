"""Checks that each relative link in the given Markdown files leads to a file, and to a heading."""
import collections
import pathlib
import re
import sys


def prose_of(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page):
    """As GitHub makes them of the headings."""
    seen = collections.Counter()
    for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def main():
    checked, broken = 0, []
    for page in map(pathlib.Path, sys.argv[1:]):
        for link in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
            if "://" in link:
                continue
            checked += 1
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                broken.append(f"{page.name}: {link}: no such file")
            elif anchor and anchor not in anchors_of(target):
                broken.append(f"{page.name}: {link}: no such heading")
    if broken:
        sys.exit("\n".join(broken))
    print(f"{checked} links resolve")


if __name__ == "__main__":
    main()
