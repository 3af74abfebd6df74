"""Plans: functions and programs that are recorded once for each kind of argument."""

import functools
import inspect
import pickle
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, overload

from . import _core, _tracing, _trees
from ._arguments import PARAMETERS, Takes
from ._kinds import KINDS, Kind, is_array
from ._layouts import Layout
from ._steps import Source
from ._value import Value, apply, finish, placeholder, record_text, steps_in, value
from ._watch import Recorder, Watch

_call = _core.call


class Plan(Recorder):
    """A function of weft values, or a program, that runs fused when it is called with arrays.

    `weft.plan` makes one. Threads may share it, and it can be pickled."""

    def __init__(
        self, function: Callable[..., Any], device: str | None = None, bundle: Any = None
    ) -> None:
        if inspect.isfunction(function):
            functools.update_wrapper(self, function)
        self._function = function
        self._device = device
        self._bundle = bundle
        self._traces: dict[object, _tracing.Traced] = {}
        self._watch: Watch | None = None

    def __call__(self, /, *arguments: Any, out: Any = None, **named: Any) -> Any:
        if self._watch is not None and self._watch.has_changed():
            self._traces = {}
        result = _call(self._traces, self._trace, arguments, named, out)
        if result is not NotImplemented:
            return result
        if out is not None:
            raise TypeError("out: a call with weft values only records; give out to finish()")
        arguments, named = _trees.mapped(_valued, (arguments, named))
        return self._function(*arguments, **named)

    def _trace(
        self, layouts: Sequence[tuple[Any, ...]], arguments: tuple[Any, ...], named: dict[str, Any]
    ) -> _tracing.Traced:
        sources = [Source(Layout.from_fields(fields).packed()) for fields in layouts]
        values = map(Value, sources)
        arguments, named = _trees.mapped(
            lambda leaf: next(values) if is_array(leaf) else leaf, (arguments, named)
        )
        results = steps_in(self._function(*arguments, **named))
        self._watch = Watch.of(self._function)
        bundle = None if self._bundle is None else self._bundle._native
        return _tracing.trace(sources, results, self._device, bundle)

    def _rehearse(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, Any]:
        examples = _trees.mapped(example, (arguments, named))
        return examples, steps_in(self._function(*examples[0], **examples[1]))

    def explain(self, /, *arguments: Any, **named: Any) -> str:
        """The passes over memory that a call takes, the bytes that each moves, and why.

        In place of an array, anything with a shape and a dtype will do."""
        return _tracing.explain(self._rehearse(arguments, named)[1], source=False)

    def halo(self, /, *arguments: Any, **named: Any) -> dict[int, int]:
        """How far tiles must overlap for the plan to give, tile by tile, the whole array's result.

        It has an entry for the height and the width of the first array, or for a signal's one axis,
        which is what Dask's `map_overlap` takes as `depth`. Raises ValueError where no overlap is
        enough. In place of an array, anything with a shape and a dtype will do."""
        examples, results = self._rehearse(arguments, named)
        steps = [leaf._step for leaf in _trees.leaves(examples) if isinstance(leaf, Value)]
        return _tracing.halo(steps, results)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        is_method = instance is not None and inspect.isfunction(self._function)
        return MethodType(self, instance) if is_method else self

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickling import pickled

        return pickle.loads, (pickled(self),)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Plan.__init__(self, *state)

    def __repr__(self) -> str:
        return f"<weft.Plan of {getattr(self, '__qualname__', self._function)}>"


KINDS[Plan] = Kind(_core.READ_CONSTANT)


def _valued(leaf: Any) -> Any:
    return value(leaf) if is_array(leaf) else leaf


def example(leaf: Any) -> Any:
    """A value for what is an array or describes one. Anything else stays as it is."""
    if isinstance(leaf, Value | type) or is_array(leaf):
        return _valued(leaf)
    if getattr(leaf, "shape", None) and hasattr(leaf, "dtype"):
        return placeholder(leaf.dtype, tuple(leaf.shape))
    return leaf


@overload
def plan(function: Callable[..., Any] | str, /, *, device: str | None = None) -> Plan: ...
@overload
def plan(*, device: str | None = None) -> Callable[[Callable[..., Any]], Plan]: ...
def plan(function: Any = None, /, *, device: str | None = None) -> Any:
    """Turns a function of weft values, or program text, into a cached plan. It is a decorator.

    The plan takes arrays wherever the function takes values, and `out=`. The function runs once for
    each set of shapes, types and other arguments, and again when a variable that it reads is
    assigned anew. Other calls only launch its kernels.

    The work runs where the arrays are. With a `device` ("cuda", "cuda:N", or "auto" for a GPU if
    one works), arrays on the host are copied to it, and their results back."""
    if function is None:
        return functools.partial(plan, device=device)
    if isinstance(function, str):
        return Plan(functools.partial(record_text, function), device)
    if not callable(function):
        raise TypeError(f"expected a function or program text, got {type(function).__name__}")
    out = inspect.isfunction(function) and inspect.signature(function).parameters.get("out")
    if out and function.__module__ != f"{__package__}._functions":
        raise TypeError("a plan has an `out` of its own: give that parameter another name")
    return Plan(function, device)


@functools.lru_cache(maxsize=256)
def _program(text: str, device: str | None) -> Plan:
    if not isinstance(text, str):
        raise TypeError(f"expected program text, got {type(text).__name__}")
    return plan(text, device=device)


def run(
    text: str, unnamed: Any = None, /, *, out: Any = None, device: str | None = None, **inputs: Any
) -> Any:
    """Runs program text, and gives its one output, or a dict of several.

    `unnamed` is the input that a leading operation takes. `device` is as for `weft.plan`."""
    return _program(text, device)(unnamed, out=out, **inputs)


def as_function(name: str) -> Callable[..., Any]:
    """An operation that runs at once on arrays, and records on values."""
    recorded = Plan(functools.partial(apply, name))
    if all(parameter.takes != Takes.OPERATOR for parameter in PARAMETERS[name]):
        return recorded

    def with_operator(*arguments: Any, out: Any) -> Any:
        # What a function captures may have changed since the last call, so nothing is cached.
        if not any(map(callable, arguments)) or any(isinstance(a, Value) for a in arguments):
            return recorded(*arguments, out=out)
        return finish(apply(name, *arguments), out=out)

    return with_operator
