"""Compares the table with NVIDIA's signatures, apart from const, or with a library's exports."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from table import Function, read_table

TABLES = Path(__file__).resolve().parent.parent / "table"
ALIASES = {"Npp32s": "int", "Npp32u": "unsigned", "unsigned int": "unsigned"}


def plain_type(parameter: str) -> str:
    """Without its name and its qualifiers, and with an array as the pointer that it is."""
    text = re.sub(r"\bconst\b", "", parameter.replace("@", "name"))
    text = re.sub(
        r"\w+\s*(\[\d*\])?((\[\d+\])*)\s*$", lambda m: "*" * bool(m[1]) + m[2], text, count=1
    )
    for alias, meaning in ALIASES.items():
        text = re.sub(rf"\b{alias}\b", meaning, text)
    return "".join(text.split())


def declarations(include: Path) -> dict[str, str]:
    found = {}
    for header in include.glob("npp*.h"):
        text = header.read_text(encoding="latin-1")
        text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
        for name, parameters in re.findall(r"NppStatus\s+(npp\w+)\s*\(([^;]*?)\)\s*;", text):
            found[name] = " ".join(parameters.split())
    return found


def signature_problems(ours: list[Function], theirs: dict[str, str]) -> list[str]:
    problems = []
    for function in ours:
        types = ", ".join(map(plain_type, function.parameters))
        if function.name not in theirs:
            problems.append(f"{function.name}: NPP has no such function")
        elif types != (wanted := ", ".join(map(plain_type, theirs[function.name].split(",")))):
            problems.append(f"{function.name}:\n  ours   {types}\n  theirs {wanted}")
    return problems


def export_problems(names: set[str], library: Path) -> list[str]:
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", str(library)]
    exported = set(subprocess.check_output(command, text=True).split())
    return [f"{name}: in only one of the table and the library" for name in exported ^ names]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", help="the folder that holds NPP's include/")
    parser.add_argument("--missing", metavar="REGEX", help="list such names that the table lacks")
    parser.add_argument("--library", type=Path, help="libweft_npp.so")
    options = parser.parse_args()
    ours = [function for table in sorted(TABLES.glob("*.toml")) for function in read_table(table)]
    names = {function.name for function in ours}
    problems = export_problems(names, options.library) if options.library else []
    if options.root:
        theirs = declarations(options.root / "include")
        problems += signature_problems(ours, theirs)
        for name in sorted(set(theirs) - names):
            if options.missing and re.search(options.missing, name):
                print(f"{name}({theirs[name]})")
    print(*problems, f"{len(ours)} functions, {len(problems)} problems", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
