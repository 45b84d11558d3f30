"""Does what a page tells its reader to do, in the current folder, and compares the output.

A `cpp` block after "Save it as `NAME`:" is written to that file, and a `diff` block edits the file.
In a `console` block, what follows "$ " is a command, and the other lines are its output.
A command must fail if its output holds "error:", and succeed otherwise.
"""
import argparse
import difflib
import pathlib
import re
import shlex
import subprocess
import sys

BLOCK = re.compile(r"(?:Save it as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.M)
# The page names Debian's Clang, and lit puts the one that is under test first on the path.
PRELUDE = 'exec 2>&1\nclang++-22() { clang++ "$@"; }\n'


def side_of(diff, signs):
    return "".join(line[1:] for line in diff.splitlines(True) if line[0] in signs)


def read_page(page):
    """Returns a shell script, and the page's commands. The script ends each with a 0 byte."""
    script, commands = PRELUDE, []
    name = source = None
    for block in BLOCK.finditer(page):
        saved_as, language, text = block.groups()
        if saved_as:
            name, source = saved_as, text
        elif language == "diff":
            if source.count(side_of(text, " -")) != 1:
                sys.exit(f"this diff does not fit {name}:\n{text}")
            source = source.replace(side_of(text, " -"), side_of(text, " +"))
        if saved_as or language == "diff":
            script += f"printf %s {shlex.quote(source)} > {shlex.quote(name)}\n"
        if language == "console":
            for command in COMMAND.finditer(page, *block.span(3)):
                commands.append(command)
                script += command[1] + "printf '\\0%d\\0' $?\n"
    return script, commands


def comparable(output):
    """Leaves out which package Clang came in, and addresses, which depend on the files' names."""
    return re.sub(r"( at 0x)[0-9a-f]+|(clang version \d+)\..*", r"\1\2", output).splitlines(True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=pathlib.Path)
    parser.add_argument("--any-output", action="store_true", help="compare exit statuses alone")
    options = parser.parse_args()

    page = options.page.read_text(encoding="utf-8")
    script, commands = read_page(page)
    fields = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, encoding="utf-8",
                            stdin=subprocess.DEVNULL).stdout.split("\0")
    if len(fields) != 2 * len(commands) + 1:
        sys.exit(f"the shell stopped early:\n{fields[-1]}")

    problems = []
    for command, output, status in reversed(list(zip(commands, fields[::2], fields[1::2]))):
        changes = "".join(difflib.unified_diff(
            comparable(command[2]), comparable(output), "the page", "the command"))
        if (status != "0") != ("error:" in command[2]):
            problems.append(f"$ {command[1]}exited with {status}:\n{output}")
        elif changes and not options.any_output:
            problems.append(f"$ {command[1]}{changes}")
        page = page[:command.start(2)] + output + page[command.end(2):]
    if problems:
        renewed = pathlib.Path("renewed.md").resolve()
        renewed.write_text(page, encoding="utf-8")
        sys.exit("\n".join(reversed(problems)) + f"\nThe page with this output is {renewed}")
    print(f"{len(commands)} commands ran as the page says")


if __name__ == "__main__":
    main()
