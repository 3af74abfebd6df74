"""Reads the functions of one file of the table."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from names import TableError, expand, parse_name
from words import Word, words_for

KEYS = {"names", "except", "arguments", "adapter", "data", "context"}


@dataclass(frozen=True)
class Function:
    name: str
    words: tuple[Word, ...]
    adapter: str
    data: str
    has_context: bool

    @property
    def parameters(self) -> list[str]:
        own = [parameter for word in self.words for parameter in word.parameters]
        return own + ["NppStreamContext @"] * self.has_context


def names_in(patterns: str, stem: str) -> list[str]:
    return [name for pattern in patterns.split() for name in expand(pattern.replace("*", stem))]


def functions_in(row: dict[str, Any]) -> Iterator[Function]:
    if unknown := set(row) - KEYS:
        raise TableError(f"a row has no key '{unknown.pop()}'")
    data, has_context = row.get("data", ""), row.get("context", True)
    for stem, initializer in (data if isinstance(data, dict) else {"*": data}).items():
        left_out = set(names_in(row.get("except", ""), stem))
        for name in names_in(row["names"], stem):
            if name in left_out:
                continue
            try:
                words = words_for(parse_name(name), row["arguments"])
            except (TableError, LookupError, ValueError) as error:
                raise TableError(f"{name}: {error}") from error
            suffix = "_Ctx" if has_context else ""
            yield Function(name + suffix, words, row["adapter"], initializer, has_context)


def read_table(path: Path) -> list[Function]:
    try:
        rows = tomllib.loads(path.read_text(encoding="utf-8"))["family"]
        return [function for row in rows for function in functions_in(row)]
    except (TableError, tomllib.TOMLDecodeError) as error:
        raise SystemExit(f"{path}: {error}") from error
