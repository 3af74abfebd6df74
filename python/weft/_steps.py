"""Recorded steps. They form a graph of their own, which is played into a C pipeline to check each
new step, and into a fresh one for each plan. So an error spoils nothing, values of any origin
combine, and a plan holds only the steps that it needs."""

import itertools
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from functools import partial
from typing import Any, NamedTuple

from . import _core
from ._layouts import Layout

_serials = itertools.count()


class Description(NamedTuple):
    element: int  # 0 for a value made of separate parts
    shape: tuple[int, ...]
    roles: str
    is_counted: bool
    has_mixed_sizes: bool
    parts: tuple[str, ...]


class Step:
    """`record` takes a pipeline and the operands, with handles in place of the steps among them."""

    __slots__ = ("description", "is_padded", "operands", "record", "recording", "serial")
    description: Description

    def __init__(self, record: Callable[[Any, tuple[Any, ...]], Any], *operands: Any) -> None:
        self.record = record
        self.operands = operands
        self.serial = next(_serials)
        self.is_padded = False  # a selection that is not to be cut to its count
        # The largest, so that a long chain is not played again for each step.
        known = [operand.recording for operand in operands if isinstance(operand, Step)]
        shared = max(known, key=len, default=None)
        if shared:
            try:
                self._check_in(shared)
                return
            except ValueError:
                # The fault may lie with steps that this one does not need.
                shared.is_spoiled = True
        self._check_in(Recording())

    def _check_in(self, recording: "Recording") -> None:
        self.recording: Recording = recording
        handle = recording.add(self)
        if isinstance(handle, bytes):
            self.description = Description(*_core.describe(handle))


def _record_input(layout: Layout, roles: str, pipeline: Any, _: object) -> bytes:
    return _core.input(pipeline, f"array {next(_serials)}", layout, roles)


class Source(Step):
    """An input. Without an array, it stands for an argument."""

    __slots__ = ("array", "layout", "roles")

    def __init__(self, layout: Layout, array: object = None, roles: str = "") -> None:
        self.layout, self.array, self.roles = layout, array, roles
        super().__init__(partial(_record_input, layout, roles))


class Operator:
    """A user's function of two steps. It is called once for each kind of operand."""

    def __init__(self, function: Callable[[Step, Step], Step]) -> None:
        self.function = function
        self.bodies: dict[tuple[Description, ...], tuple[list[Source], Step]] = {}

    def play(self, recording: "Recording", *handles: bytes) -> Any:
        about = tuple(Description(*_core.describe(handle)) for handle in handles)
        if about not in self.bodies:
            pair = [Source(Layout(each.element, each.shape), roles=each.roles) for each in about]
            self.bodies[about] = pair, self.function(*pair)
        pair, body = self.bodies[about]
        bound = {source.serial: handle for source, handle in zip(pair, handles, strict=True)}
        return Recording(recording.pipeline, ChainMap(bound, recording.handles)).add(body)


class Recording:
    """A C pipeline, and the handles of the steps in it. It keeps no step, and so no array."""

    __slots__ = ("handles", "is_spoiled", "pipeline")

    def __init__(
        self, pipeline: Any = None, handles: MutableMapping[int, Any] | None = None
    ) -> None:
        self.pipeline = pipeline or _core.new_pipeline()
        self.handles = {} if handles is None else handles
        self.is_spoiled = False

    def __len__(self) -> int:
        return 0 if self.is_spoiled else len(self.handles)

    def add(self, last: Step) -> Any:
        handles = self.handles
        waiting = [last]
        while waiting:
            step = waiting[-1]
            missing = [
                each
                for each in step.operands
                if isinstance(each, Step) and each.serial not in handles
            ]
            if missing:
                waiting += reversed(missing)
            elif waiting.pop().serial not in handles:
                operands = tuple(map(self._passed, step.operands))
                handles[step.serial] = step.record(self.pipeline, operands)
        return handles[last.serial]

    def _passed(self, operand: object) -> object:
        if isinstance(operand, Step):
            return self.handles[operand.serial]
        return partial(operand.play, self) if isinstance(operand, Operator) else operand


def sources(results: Iterable[Step]) -> Iterator[Source]:
    """The inputs that the steps depend on, through their operators too."""
    seen: set[int] = set()
    waiting: list[object] = [*reversed(list(results))]
    while waiting:
        each = waiting.pop()
        if isinstance(each, Operator):
            for pair, body in each.bodies.values():
                seen.update(source.serial for source in pair)
                waiting.append(body)
        elif isinstance(each, Step) and each.serial not in seen:
            seen.add(each.serial)
            waiting += reversed(each.operands)
            if isinstance(each, Source):
                yield each
