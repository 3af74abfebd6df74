"""Checks that includes run one way between the parts of the source tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
SUFFIXES = {".c", ".h", ".inc", ".cpp", ".cu", ".cuh"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')

FOUNDATION = {"base", "math"}
# Beside itself and the public headers, the parts of src/ that each folder may include.
MAY_INCLUDE: dict[str, set[str]] = {
    "src/base": set(),
    "src/math": set(),
    "src/graph": FOUNDATION,
    "src/text": FOUNDATION,
    "src/ops": FOUNDATION | {"graph"},
    "src/plan": FOUNDATION | {"graph"},
    "src/cpu": FOUNDATION | {"graph", "plan"},
    "src/cuda": FOUNDATION | {"graph", "plan"},
    "src/runtime": FOUNDATION | {"graph", "plan", "cpu", "cuda"},
    "include": set(),
    "cli": set(),
    "npp": set(),
    "python": set(),
    "examples": set(),
    "bench": set(),
}


def included_part(source: Path, name: str) -> str | None:
    """The part of src/ that an include names, if it names one."""
    for folder in (source.parent, SOURCES):
        header = (folder / name).resolve()
        if header.is_file():
            return header.relative_to(SOURCES).parts[0] if header.is_relative_to(SOURCES) else None
    return None


def violations_in(folder: str) -> Iterator[str]:
    for source in sorted((ROOT / folder).rglob("*")):
        if source.suffix not in SUFFIXES:
            continue
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            part = included_part(source, match[1]) if match else None
            if part and f"src/{part}" != folder and part not in MAY_INCLUDE[folder]:
                yield f"{source.relative_to(ROOT)}:{number}: {folder} may not include src/{part}"


def main() -> int:
    parts = [f"src/{part.name}" for part in SOURCES.iterdir() if part.is_dir()]
    problems = [f"{part} has no place in the order" for part in parts if part not in MAY_INCLUDE]
    for folder in MAY_INCLUDE:
        problems += violations_in(folder)
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
