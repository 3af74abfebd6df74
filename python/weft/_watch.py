"""Notices when something that a function reads from outside itself has been assigned anew."""

import dis
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from operator import call, is_
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

_MOST_ITEMS = 32


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@lru_cache(maxsize=256)
def _globals_and_attributes(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    named = [each for each in _instructions(code) if each.opcode in dis.hasname]
    return (
        frozenset(each.argval for each in named if each.opname == "LOAD_GLOBAL"),
        frozenset(each.argval for each in named if each.opname != "LOAD_GLOBAL"),
    )


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return None


class Recorder:
    """A plan, as far as a watch needs to know."""

    _function: Callable[..., Any]


class Watch:
    """Covers the function's variables, their attributes, and the items of short lists and dicts;
    and likewise for the plans, and the functions of its own module, that these lead to."""

    def __init__(self, function: object) -> None:
        self._readers: list[Callable[[], object]] = []
        self._seen: list[object] = []
        self._visited: set[tuple[int, frozenset[str]]] = set()
        self._modules: set[str] = set()
        self._visit_plan(function)

    @staticmethod
    def of(function: object) -> "Watch | None":
        """None where there is nothing to watch."""
        watch = Watch(function)
        return watch if watch._readers else None

    def has_changed(self) -> bool:
        try:
            return not all(map(is_, map(call, self._readers), self._seen))
        except LookupError:
            return True

    def _add(self, reader: Callable[[], object], names: frozenset[str]) -> None:
        self._readers.append(reader)
        self._seen.append(reader())
        self._visit(self._seen[-1], names)

    def _visit_plan(self, function: object) -> None:
        plain = function.func if isinstance(function, partial) else function
        module = getattr(plain, "__module__", None) or ""
        if not module.startswith(f"{__package__}."):
            self._modules.add(module)
            self._visit(function, frozenset())

    def _visit_function(self, function: FunctionType, bound: list[object]) -> None:
        variables, names = _globals_and_attributes(function.__code__)
        for name in variables & function.__globals__.keys():
            self._add(partial(function.__globals__.get, name), names)
        for cell in function.__closure__ or ():
            self._add(partial(_contents, cell), names)
        for each in (*bound, *(function.__defaults__ or ())):
            self._visit(each, names)

    def _visit_callable(self, function: object, bound: list[object]) -> None:
        if isinstance(function, partial):
            self._visit_callable(function.func, [*function.args, *function.keywords.values()])
        elif isinstance(function, MethodType):
            self._visit_callable(function.__func__, [function.__self__, *bound])
        elif isinstance(function, FunctionType) and (function.__module__ or "") in self._modules:
            self._visit_function(function, bound)

    def _visit_attributes(self, thing: object, names: frozenset[str]) -> None:
        attributes = getattr(thing, "__dict__", {})
        for name in names & attributes.keys():
            self._add(partial(attributes.get, name), names)
        for cls in type(thing).__mro__:
            if cls.__module__ in self._modules:
                self._visit(cls, names)
                for name in {*names, "__call__"} & vars(cls).keys():
                    self._visit_callable(vars(cls)[name], [thing])

    def _visit(self, thing: object, names: frozenset[str]) -> None:
        if (id(thing), names) in self._visited:
            return
        self._visited.add((id(thing), names))
        if isinstance(thing, FunctionType | MethodType | partial):
            self._visit_callable(thing, [])
        elif isinstance(thing, list | dict):
            if len(thing) <= _MOST_ITEMS:
                self._add(thing.__len__, names)
                for key in thing if isinstance(thing, dict) else range(len(thing)):
                    self._add(partial(thing.__getitem__, key), names)
        elif isinstance(thing, tuple):
            for item in thing[:_MOST_ITEMS]:
                self._visit(item, names)
        elif isinstance(thing, Recorder):
            self._visit_plan(thing._function)
        else:
            self._visit_attributes(thing, names)
