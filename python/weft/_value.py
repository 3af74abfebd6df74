"""Values: arrays that are recorded and not yet computed."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import prod
from typing import TYPE_CHECKING, Any, NoReturn

from . import _arguments, _core, _tracing, _trees
from ._arguments import PARAMETERS, Takes
from ._elements import NAMED, Dtype, Type, dtype_of, element_of
from ._kinds import KINDS, Kind, is_array
from ._layouts import Layout
from ._methods import Methods
from ._steps import Operator, Source, Step


class Value(Methods):
    """The result of recorded steps. Every operation is a method, and nothing runs until `finish`.

    A plan's function is given values for its arrays, and `weft.value` makes one."""

    __slots__ = ("_step",)
    __array_ufunc__ = None  # so that `array * value` comes here
    __array_priority__ = 1000

    def __init__(self, step: Step) -> None:
        self._step = step

    @property
    def shape(self) -> tuple[int, ...]:
        """For a selection, its capacity; for a batch, its largest height and width."""
        return self._step.description.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def type(self) -> str:
        """weft's name for the elements, such as "u8"."""
        return _core.type_name(self._step.description.element)

    @property
    def dtype(self) -> Dtype:
        return dtype_of(self._step.description.element)

    @property
    def roles(self) -> str:
        """A letter for each axis, as in "HWC". The operation `axes` changes them."""
        return self._step.description.roles

    def finish(self, *, out: Any = None, device: str | None = None) -> Any:
        """Computes the value. See `weft.finish`."""
        return finish(self, out=out, device=device)

    def explain(self, *, source: bool = False) -> str:
        """The passes over memory that finishing takes; with `source`, their CUDA kernels too."""
        return _tracing.explain(steps_in(self), source)

    def count(self) -> "Value":
        """The number of elements, as an i64 that stays on the device. It suits a selection."""
        return _derived(_core.count, self)

    def padded(self) -> "Value":
        """A selection that finishes at its full capacity, so that nothing waits for its count.

        The elements beyond `count()` are unspecified."""
        step = Step(lambda _, operands: operands[0], self._step)
        step.is_padded = True
        return Value(step)

    def _apply(self, name: str, *arguments: Any) -> Any:
        return apply(name, self, *arguments)

    def __getitem__(self, index: Any) -> "Value":
        """NumPy's basic indexing; a field by its name; or the elements under a mask."""
        if isinstance(index, str):
            return _derived(_core.part, self, index)
        if isinstance(index, Value) or is_array(index):
            mask = value(index)
            if mask.type != "bool" or mask.shape != self.shape:
                raise TypeError(f"expected a mask of bool with the shape {self.shape}, got {mask}")
            return self.select(mask)
        return _derived(_core.slice, self, _arguments.subscripts(index, self.shape))

    # Hidden from type checkers, which would then pass any misspelt operation.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> "Value":
            if name != "_step" and name in self._step.description.parts:
                return self[name]
            raise AttributeError(f"a weft.Value has no attribute {name!r}", name=name, obj=self)

    def __len__(self) -> int:
        if not self.shape or self._step.description.is_counted:
            raise TypeError("a scalar or a selection has no len(): use count()")
        return self.shape[0]

    def __iter__(self) -> Iterator["Value"]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<weft.Value {self.type} {self.shape} {self.roles}".rstrip() + ">"

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "a weft.Value has no elements until finish() computes it; to choose by it, use where()"
        )

    __bool__ = __int__ = __float__ = __array__ = _refuse

    def __reduce__(self) -> NoReturn:
        raise TypeError("a weft.Value cannot be copied or pickled, but a weft.plan can")

    def _binary(self, name: str, a: Any, b: Any) -> "Value":
        result: Value = apply(name, a, b)
        return result

    def __add__(self, other: Any) -> "Value":
        return self.add(other)

    def __radd__(self, other: Any) -> "Value":
        return self._binary("add", other, self)

    def __sub__(self, other: Any) -> "Value":
        return self.subtract(other)

    def __rsub__(self, other: Any) -> "Value":
        return self._binary("subtract", other, self)

    def __mul__(self, other: Any) -> "Value":
        return self.multiply(other)

    def __rmul__(self, other: Any) -> "Value":
        return self._binary("multiply", other, self)

    def _quotient(self, a: Any, b: Any) -> "Value":
        quotient = self._binary("divide", a, b)
        if "f" not in quotient.type:
            raise TypeError(
                f'/ on {quotient.type} would round to an integer: cast("f32") first, or say that '
                "you mean it with divide()"
            )
        return quotient

    def __truediv__(self, other: Any) -> "Value":
        return self._quotient(self, other)

    def __rtruediv__(self, other: Any) -> "Value":
        return self._quotient(other, self)

    def __pow__(self, exponent: Any) -> "Value":
        if isinstance(exponent, int | float) and exponent in (2, 0.5):
            return self.square() if exponent == 2 else self.sqrt()
        return self.power(exponent)

    def __rpow__(self, base: Any) -> "Value":
        return self._binary("power", base, self)

    def __neg__(self) -> "Value":
        return self.negative()

    def __pos__(self) -> "Value":
        return self

    def __abs__(self) -> "Value":
        return self.abs()

    def __lt__(self, other: Any) -> "Value":
        return self.less(other)

    def __le__(self, other: Any) -> "Value":
        return self.less_equal(other)

    def __gt__(self, other: Any) -> "Value":
        return self.greater(other)

    def __ge__(self, other: Any) -> "Value":
        return self.greater_equal(other)

    def __eq__(self, other: Any) -> "Value":  # type: ignore[override]
        return self.equal(other)

    def __ne__(self, other: Any) -> "Value":  # type: ignore[override]
        return self.not_equal(other)

    def __and__(self, other: Any) -> "Value":
        return self.bitwise_and(other)

    def __rand__(self, other: Any) -> "Value":
        return self._binary("bitwise_and", other, self)

    def __or__(self, other: Any) -> "Value":
        return self.bitwise_or(other)

    def __ror__(self, other: Any) -> "Value":
        return self._binary("bitwise_or", other, self)

    def __xor__(self, other: Any) -> "Value":
        return self.bitwise_xor(other)

    def __rxor__(self, other: Any) -> "Value":
        return self._binary("bitwise_xor", other, self)

    def __lshift__(self, other: Any) -> "Value":
        return self.left_shift(other)

    def __rlshift__(self, other: Any) -> "Value":
        return self._binary("left_shift", other, self)

    def __rshift__(self, other: Any) -> "Value":
        return self.right_shift(other)

    def __rrshift__(self, other: Any) -> "Value":
        return self._binary("right_shift", other, self)

    def __floordiv__(self, other: Any) -> "Value":
        return self.floor_divide(other)

    def __rfloordiv__(self, other: Any) -> "Value":
        return self._binary("floor_divide", other, self)

    def __mod__(self, other: Any) -> "Value":
        return self.remainder(other)

    def __rmod__(self, other: Any) -> "Value":
        return self._binary("remainder", other, self)

    def __invert__(self) -> "Value":
        return self.bitwise_not()


KINDS[Value] = Kind(_core.READ_VALUE)


class Parts(tuple[Any, ...]):
    """A named tuple of the parts of a result, such as `min` and `max`: values, or else arrays."""

    __slots__ = ()
    if TYPE_CHECKING:
        index: Any

        def __getattr__(self, name: str) -> Any: ...

    def finish(self, *, out: Any = None, device: str | None = None) -> Any:
        """Computes the parts together. See `weft.finish`."""
        return finish(self, out=out, device=device)

    def __reduce__(self) -> tuple[Any, ...]:
        return _parts, (self._fields, *self)


@cache
def _parts_class(names: tuple[str, ...]) -> type:
    return type("Parts", (namedtuple("Parts", names), Parts), {"__slots__": ()})


def _parts(names: tuple[str, ...], *items: Any) -> Any:
    return _parts_class(names)(*items)


def _presented(step: Step) -> Any:
    about = step.description
    if about.element:
        return Value(step)
    whole = Value(step)
    return _parts(about.parts, *(_presented(whole[name]._step) for name in about.parts))


def _derived(record: Callable[..., bytes], source: Value, *settings: object) -> Value:
    return Value(
        Step(lambda pipeline, operands: record(pipeline, *operands), source._step, *settings)
    )


def _operand(given: Any) -> object:
    if isinstance(given, Parts):
        raise TypeError(f"expected an array, got parts: choose {' or '.join(given._fields)}")
    return given._step if isinstance(given, Value) else _arguments.operand(given)


def _operator(given: Any) -> Operator:
    function = partial(apply, given) if isinstance(given, str) and given in PARAMETERS else given
    if not callable(function):
        raise TypeError(f"expected a function of two values or an operation's name, got {given!r}")

    def build(first: Step, second: Step) -> Step:
        result = function(Value(first), Value(second))
        if isinstance(result, dict) and first.description.parts:
            result = record(Value(first).dtype, **result)
        if not isinstance(result, Value):
            raise TypeError(f"an operator must return a weft.Value, got {type(result).__name__}")
        return result._step

    return Operator(build)


def _placed(name: str, arguments: tuple[Any, ...]) -> list[tuple[int, Any]]:
    """Each argument's place. A video frame's planes go to the parameters that bear their names."""
    placed = list(enumerate(arguments))
    if not arguments or not isinstance(arguments[0], Parts):
        return placed
    places = {parameter.name: at for at, parameter in enumerate(PARAMETERS[name])}
    first, *others = arguments[0]._fields
    if "frame" not in places or not all(other in places for other in others):
        return placed
    planes = [(places[other], getattr(arguments[0], other)) for other in others]
    return [(0, getattr(arguments[0], first)), *planes, *placed[1:]]


def apply(name: str, *arguments: Any) -> Any:
    """Records an operation. Arguments that are None or left off take their defaults."""
    parameters = PARAMETERS[name]
    operands: list[object] = [None] * len(parameters)
    for at, given in _placed(name, arguments):
        if given is None:
            continue
        parameter = parameters[at]
        try:
            if parameter.takes == Takes.VALUE:
                operands[at] = _operand(given)
            elif parameter.takes == Takes.OPERATOR:
                operands[at] = _operator(given)
            elif isinstance(given, Value):
                raise TypeError("expected a plain Python value, got an array: use tolist()")
            else:
                operands[at] = _arguments.setting(parameter, given)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{name}: {parameter.name}: {error}") from None
    return _presented(Step(lambda pipeline, given: _core.apply(pipeline, name, given), *operands))


def record_text(text: str, unnamed: Any = None, /, *others: Any, **inputs: Any) -> Any:
    """The one output of a program, or a dictionary of its outputs."""
    if others:
        raise TypeError("a program takes one unnamed input at most: give the others by name")
    named: dict[Any, Any] = inputs if unnamed is None else {None: unnamed, **inputs}
    names = tuple(named)
    outputs: list[str] = []

    def record_program(pipeline: Any, operands: tuple[Any, ...]) -> dict[str, bytes]:
        handles = _core.text(pipeline, text, names, operands)
        outputs[:] = handles
        return handles

    def output(name: str) -> Any:
        return _presented(Step(lambda _, operands: operands[0][name], program))

    program = Step(record_program, *map(_operand, named.values()))
    return output(outputs[0]) if len(outputs) == 1 else {name: output(name) for name in outputs}


def value(array: Any) -> Value:
    """Starts a chain from an array, which is borrowed: it is read when the chain is finished."""
    return array if isinstance(array, Value) else Value(Source(Layout.of(array), array))


def placeholder(type: Type, shape: int | tuple[int, ...], axes: str = "") -> Value:
    """A value without elements, to ask for shapes, explanations and halos, or to build a bundle."""
    sizes = _arguments.integers(shape)
    if len(axes) > len(sizes):
        raise ValueError(f"expected {len(sizes)} axis letters, got {axes!r}")
    return Value(Source(Layout(element_of(type), sizes), roles=axes))


def record(dtype: Type, /, **fields: Any) -> Value:
    """Joins an array or a constant for each field into records of a NumPy structured type."""
    element = element_of(dtype)
    if element in NAMED.values():
        raise TypeError(f"record: expected a structured dtype, got {_core.type_name(element)}")
    names = dtype_of(element).names or ()
    if set(names) != set(fields):
        raise TypeError(f"record: expected the fields {', '.join(names)}, got {', '.join(fields)}")
    operands = [_operand(fields[name]) for name in names]
    if not any(isinstance(each, Step) for each in operands):
        raise TypeError("record: expected an array among the fields, got constants alone")
    return Value(Step(lambda pipeline, given: _core.zip(pipeline, element, given), *operands))


def steps_in(results: Any) -> Any:
    """The same lists, tuples and dictionaries, with a step for each value or array."""

    def step_of(leaf: Any) -> Any:
        return value(leaf)._step if isinstance(leaf, Value) or is_array(leaf) else leaf

    return _trees.mapped(step_of, results)


def finish(values: Any, *, out: Any = None, device: str | None = None) -> Any:
    """Computes a value, or a list, tuple or dict of values together, sharing their passes.

    The results are arrays of the inputs' framework, on their device. `out` gives arrays to write
    them to, arranged as `values` is. `device` is as for `weft.plan`."""
    traced = _tracing.trace([], steps_in(values), device)
    return _core.call({}, lambda *_: traced, (), {}, out)
