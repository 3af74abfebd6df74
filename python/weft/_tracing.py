"""Makes what the extension caches: a trace for each set of shapes and constants, and a prepared
plan for each way that a trace's arrays lie in memory."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from . import _core, _trees
from ._containers import plain_arrays
from ._elements import NAMED
from ._kinds import is_array
from ._layouts import Layout
from ._placement import Placement
from ._steps import Recording, Source, Step, sources

Assembler = Callable[[tuple[Any, ...]], Any]


class Traced(NamedTuple):
    prepared: dict[object, "Prepared"]
    captured: tuple[Any, ...]  # the arrays that were not arguments
    prepare: Callable[[Sequence[tuple[Any, ...]], Any], "Prepared"]


class Prepared(NamedTuple):
    plan: object
    gpu: int
    stream_source: object
    order: Callable[[tuple[Any, ...], int], None] | None
    why_it_waits: str | None
    waits: bool  # until the stream's work is done
    destinations: tuple[int | Callable[[], Any], ...]  # an operand, or what makes a new array
    new_scratch: Callable[[int, bool], Any] | None
    assemble: Assembler | None  # None where the result is the one output


class Output(NamedTuple):
    name: str
    step: Step
    operand: int | None  # the caller's array for it


def _outputs(results: Any, out: Any, name: str = "") -> Iterator[Output]:
    """`out` has an operand's position in place of each array."""
    if isinstance(results, Step):
        if isinstance(out, list | tuple | dict):
            raise TypeError(f"out: expected one array for {name or 'the result'}, got several")
        yield Output(name or "result", results, out)
        return
    if isinstance(results, dict):
        items, places = results, {} if out is None else out
        if not isinstance(places, dict) or not places.keys() <= results.keys():
            raise TypeError(f"out: expected a dict with keys from {list(results)}")
    elif isinstance(results, list | tuple):
        if out is not None and (not isinstance(out, list | tuple) or len(out) != len(results)):
            raise TypeError(f"out: expected a tuple of {len(results)}, each an array or None")
        keys = getattr(results, "_fields", range(len(results)))
        items = dict(zip(keys, results, strict=True))
        places = dict(zip(keys, out or (), strict=False))
    elif out is None:
        return
    else:
        raise TypeError(f"out: {name} is no array, but {type(results).__name__}")
    for key, item in items.items():
        yield from _outputs(item, places.get(key), f"{name}.{key}" if name else str(key))


def _positions(out: Any, first: int) -> Any:
    positions = itertools.count(first)

    def position(leaf: Any) -> int | None:
        if leaf is not None and not is_array(leaf):
            raise TypeError(f"out: expected an array, got {type(leaf).__name__}")
        return None if leaf is None else next(positions)

    return _trees.mapped(position, out)


def _is_cut(step: Step) -> bool:
    return step.description.is_counted and not step.is_padded


def _assembler(results: Any, ports: Iterator[int]) -> Assembler:
    if isinstance(results, Step):
        port = next(ports)
        count = next(ports) if results.description.is_counted else 0
        if _is_cut(results):
            return lambda arrays: arrays[port][: int(arrays[count])]
        return itemgetter(port)
    if isinstance(results, dict):
        named = [(key, _assembler(item, ports)) for key, item in results.items()]
        return lambda arrays: {key: part(arrays) for key, part in named}
    if isinstance(results, list | tuple):
        make, parts = _trees.sequence_maker(results), [_assembler(item, ports) for item in results]
        return lambda arrays: make([part(arrays) for part in parts])
    return lambda _: results


def _marking(assemble: Assembler, marks: list[tuple[int, Callable[[Any], None]]]) -> Assembler:
    def mark_and_assemble(arrays: tuple[Any, ...]) -> Any:
        for port, mark in marks:
            mark(plain_arrays(arrays[port])[0])
        return assemble(arrays)

    return mark_and_assemble


@dataclass(frozen=True)
class _Recipe:
    inputs: list[list[Source]]  # for each operand, the sources that stand for it
    results: Any
    device: str | None
    bundle: object

    def prepare(self, fields: Sequence[tuple[Any, ...]], out: Any) -> Prepared:
        layouts = [Layout.from_fields(each) for each in fields]
        outputs = list(_outputs(self.results, _positions(out, len(self.inputs))))
        for layout in layouts[len(self.inputs) :]:
            if layout.images or not layout.framework.is_writable:
                raise TypeError("out: JAX's arrays and batches cannot be written")
        placement = Placement.choose(layouts, len(self.inputs), self.device)
        plan = self._plan(placement, [placement.as_run(each) for each in layouts], outputs)
        destinations = self._destinations(placement, outputs)
        streams = placement.streams
        return Prepared(
            plan=plan,
            gpu=placement.gpu,
            stream_source=streams and streams.stream_source(placement.gpu),
            order=placement.order(),
            why_it_waits=self._why_it_waits(placement, outputs),
            waits=bool(placement.foreign),
            destinations=destinations,
            new_scratch=partial(streams.new_scratch, placement.gpu) if streams else None,
            assemble=self._assemble(destinations, layouts),
        )

    def _plan(self, placement: Placement, layouts: list[Layout], outputs: list[Output]) -> object:
        stream = placement.streams.current_stream(placement.gpu) if placement.streams else None
        recording = Recording(_core.new_pipeline(placement.gpu, stream, self.bundle))
        for position, (group, layout) in enumerate(zip(self.inputs, layouts, strict=False)):
            if (layout.element, layout.shape) != (group[0].layout.element, group[0].layout.shape):
                raise ValueError("an array has changed its type or shape since it was recorded")
            handle = _core.input(recording.pipeline, f"array {position + 1}", layout, "")
            recording.handles.update((source.serial, handle) for source in group)
        return _core.prepare(
            [
                (name, recording.add(step), None if operand is None else layouts[operand])
                for name, step, operand in outputs
            ]
        )

    @staticmethod
    def _destinations(
        placement: Placement, outputs: list[Output]
    ) -> tuple[int | Callable[[], Any], ...]:
        destinations: list[int | Callable[[], Any]] = []
        for _, step, operand in outputs:
            about = step.description
            destinations.append(
                placement.allocator(about.element, about.shape) if operand is None else operand
            )
            if about.is_counted:
                destinations.append(placement.allocator(NAMED["i64"], ()))
        return tuple(destinations)

    @staticmethod
    def _why_it_waits(placement: Placement, outputs: list[Output]) -> str | None:
        if placement.foreign:
            return "it waits for arrays of another framework"
        if placement.copies:
            return "it copies an array from the host: use a list, or an array on the GPU"
        if any(_is_cut(output.step) for output in outputs):
            return "it waits for a selection's count: return its padded() and its count()"
        return None

    def _assemble(self, destinations: Sequence[object], layouts: list[Layout]) -> Assembler | None:
        marks = [
            (port, mark)
            for port, operand in enumerate(destinations)
            if isinstance(operand, int) and (mark := layouts[operand].framework.mark_written)
        ]
        assemble = _assembler(self.results, itertools.count())
        if marks:
            return _marking(assemble, marks)
        return None if isinstance(self.results, Step) and not _is_cut(self.results) else assemble


def _steps(results: Any) -> list[Step]:
    steps = [leaf for leaf in _trees.leaves(results) if isinstance(leaf, Step)]
    if not steps:
        raise TypeError(f"expected a weft.Value to compute, got {results!r}")
    return steps


def trace(
    arguments: list[Source], results: Any, device: str | None, bundle: object = None
) -> Traced:
    """`results` is a step, or lists, tuples and dictionaries of steps and constants."""
    captured: dict[int, list[Source]] = {}
    for source in sources(_steps(results)):
        if source.array is not None:
            captured.setdefault(id(source.array), []).append(source)
        elif source not in arguments:
            raise ValueError(
                "a value has no elements: it is a placeholder, or belongs to a plan's function"
            )
    inputs = [[source] for source in arguments] + list(captured.values())
    arrays = tuple(group[0].array for group in captured.values())
    return Traced({}, arrays, _Recipe(inputs, results, device, bundle).prepare)


def explain(results: Any, source: bool) -> str:
    recording = Recording()
    _steps(results)
    outputs = [(name, recording.add(step), None) for name, step, _ in _outputs(results, None)]
    return _core.explain(outputs, source)


def halo(arguments: list[Step], results: Any) -> dict[int, int]:
    if not arguments:
        raise TypeError("halo: expected an array or a placeholder among the arguments")
    first = arguments[0]
    roles = first.description.roles
    cut = {axis: role for axis, role in enumerate(roles) if role in "HW" or roles == "_"}
    if not cut:
        raise ValueError(f"halo: expected an image or a signal, got the axes {roles!r}")
    for source in sources(_steps(results)):
        sizes = dict(zip(source.description.roles, source.description.shape, strict=False))
        spans = any(sizes.get(role) == first.description.shape[axis] for axis, role in cut.items())
        if spans and source not in arguments:
            raise ValueError("halo: an array that is captured is not cut: make it an argument")
    recording = Recording()
    recording.add(first)
    handles = [recording.add(step) for step in _steps(results)]
    return {axis: max(_core.halo(each, role) for each in handles) for axis, role in cut.items()}
