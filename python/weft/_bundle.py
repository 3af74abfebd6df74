"""Programs with their GPU kernels compiled ahead of time."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _core
from ._plan import Plan, example
from ._steps import Source
from ._value import Value, record_text


def _port(name: str | None, given: Any) -> tuple[Any, ...]:
    found = example(given)
    if not isinstance(found, Value) or not isinstance(found._step, Source):
        raise TypeError(f"expected an array or a placeholder for the input {name}, got {given!r}")
    return name, found._step.layout, found.roles


def _listed(architectures: str | Sequence[str]) -> str:
    return architectures if isinstance(architectures, str) else ",".join(architectures)


def _with_roles(
    text: str, roles: dict[str | None, str], unnamed: Any = None, /, **named: Any
) -> Any:
    def relabelled(name: str | None, given: Any) -> Any:
        wanted = roles.get(name, "")
        differs = isinstance(given, Value) and given.ndim == len(wanted) and given.roles != wanted
        return given.axes(wanted) if differs else given

    inputs = {name: relabelled(name, given) for name, given in named.items()}
    return record_text(text, relabelled(None, unnamed), **inputs)


class Bundle(Mapping[str, Plan]):
    """Maps each program's name to a plan that never compiles, and so needs no NVRTC."""

    def __init__(self, contents: bytes) -> None:
        """From the bytes of a bundle's file. Raises ValueError if it is damaged or out of date."""
        self._contents = bytes(contents)
        self._native, self.architectures, programs = _core.read_bundle(self._contents)
        self._plans = {
            name: Plan(partial(_with_roles, text, roles), bundle=self)
            for name, text, roles in programs
        }

    @staticmethod
    def open(path: str | os.PathLike[str]) -> "Bundle":
        contents = Path(path).read_bytes()
        try:
            return Bundle(contents)
        except ValueError as error:
            advice = ", or weft.Bundle.rebuild" if "rebuild" in str(error) else ""
            raise ValueError(f"{path}: {error}{advice}") from None

    @staticmethod
    def rebuild(
        path: str | os.PathLike[str], architectures: str | Sequence[str] | None = None
    ) -> "Bundle":
        """Compiles a file's programs again, by default for its own architectures.

        The file may be of an earlier version or have damaged kernels, and is left as it is."""
        names = None if architectures is None else _listed(architectures)
        return Bundle(_core.rebuild_bundle(os.fsencode(path), names))

    @staticmethod
    def build(
        programs: Mapping[str, tuple[str, Any]], architectures: str | Sequence[str]
    ) -> "Bundle":
        """Compiles for architectures such as "sm_90". It needs NVRTC, but no GPU.

        Each program is its text and its inputs: a dict of arrays or placeholders by name, or one of
        them for the unnamed input."""
        listed = []
        for name, (text, inputs) in programs.items():
            named = inputs if isinstance(inputs, Mapping) else {None: inputs}
            listed.append((name, text, tuple(_port(*each) for each in named.items())))
        return Bundle(_core.build_bundle(tuple(listed), _listed(architectures)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """A failure leaves an existing file as it was."""
        with TemporaryDirectory(dir=Path(path).parent) as folder:
            whole = Path(folder, "bundle")
            whole.write_bytes(self._contents)
            whole.replace(path)

    def plan(self, name: str, *, device: str | None = None) -> Plan:
        """The same as `bundle[name]`, with a `device` as for `weft.plan`."""
        return Plan(self[name]._function, device, self)

    def __getitem__(self, name: str) -> Plan:
        return self._plans[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._plans)

    def __len__(self) -> int:
        return len(self._plans)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bundle, (self._contents,)
