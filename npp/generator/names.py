"""NPP's names: patterns of them, and what each says about its function."""

import re
from dataclasses import dataclass

TYPE = r"\d+[usf]c?"
LAYOUT = r"A?[CP]\d(?:A0)?"
SUFFIX = re.compile(rf"(I?)({LAYOUT})?({LAYOUT})?([ICM]*)R?(Sfs|s)?")


class TableError(Exception):
    pass


def expand(pattern: str) -> list[str]:
    """Braces, as in a shell."""
    match = re.search(r"\{([^{}]*)\}", pattern)
    if not match:
        return [pattern]
    before, after = pattern[: match.start()], pattern[match.end() :]
    names = (name for choice in match[1].split(",") for name in expand(before + choice + after))
    return list(dict.fromkeys(names))


@dataclass(frozen=True)
class Name:
    is_image: bool
    types: tuple[str, ...]
    layouts: tuple[str, str]
    flags: frozenset[str]
    """Among I, C, M and Sfs."""


def parse_name(name: str) -> Name:
    tokens = name.split("_")[1:]
    types = next((token for token in tokens if re.fullmatch(f"({TYPE})+", token)), "")
    suffix = SUFFIX.fullmatch(tokens[-1]) if tokens else None
    before, source, destination, after, scaled = suffix.groups("") if suffix else [""] * 5
    return Name(
        is_image=name.startswith("nppi"),
        types=tuple(re.findall(TYPE, types)),
        layouts=(source or "C1", destination or source or "C1"),
        flags=frozenset([*before, *after, *(["Sfs"] if scaled else [])]),
    )
