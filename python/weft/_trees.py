"""Lists, tuples and dictionaries, nested. The order is that of the extension's arguments_add."""

from collections.abc import Callable, Iterable
from typing import Any


def sequence_maker(like: Any) -> Callable[[Iterable[Any]], Any]:
    return getattr(like, "_make", list if isinstance(like, list) else tuple)


def mapped(change: Callable[[Any], Any], tree: Any) -> Any:
    if isinstance(tree, dict):
        return {name: mapped(change, item) for name, item in tree.items()}
    if isinstance(tree, list | tuple):
        return sequence_maker(tree)([mapped(change, item) for item in tree])
    return change(tree)


def leaves(tree: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, tree)
    return found
