"""Converts what users pass to what an operation's parameters take."""

import difflib
import numbers
import operator
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy

from . import _core
from ._elements import element_of
from ._kinds import KINDS
from ._layouts import Layout
from ._steps import Source, Step


class Takes(IntEnum):
    """weft_parameter_kind"""

    VALUE, INTEGER, NUMBER, FLAG, CHOICE, TYPE, INTEGERS, WORD, OPERATOR = range(9)


class Parameter(NamedTuple):
    name: str
    takes: int
    default: str | None
    choices: Sequence[str]


PARAMETERS = {
    name: [Parameter(*fields) for fields in parameters]
    for name, _, _, parameters in _core.operations()
}


def _mismatch(expected: str, given: object) -> TypeError:
    return TypeError(f"expected {expected}, got {type(given).__name__}")


def _literal(given: object) -> Step:
    elements = numpy.array(given, order="C")
    if elements.dtype.kind not in "biufcV":
        raise _mismatch("numbers", given)
    return Step(lambda pipeline, _: _core.literal(pipeline, elements))


def _is_plain_number(given: object) -> bool:
    """Whether a double holds it exactly."""
    if isinstance(given, numbers.Integral | numpy.bool_):
        return abs(int(given)) <= 2**53
    return isinstance(given, numbers.Real)


def operand(given: Any) -> Step | int | float | tuple[float, ...]:
    """For anything but a weft.Value."""
    if isinstance(given, numbers.Integral | numpy.bool_):
        return int(given) if -(2**63) <= int(given) < 2**64 else float(given)
    if isinstance(given, numbers.Real):
        return float(given)
    if isinstance(given, list | tuple):
        if all(map(_is_plain_number, given)):
            return tuple(map(float, given))
        if any(hasattr(each, "shape") and not numpy.isscalar(each) for each in given):
            raise TypeError("expected a list of numbers, got one of arrays: is it a weft.Batch?")
        return _literal(given)
    if isinstance(given, complex | numpy.generic):
        return _literal(given)
    if KINDS[type(given)].reading > _core.READ_BATCH:
        raise _mismatch("an array, a number or a list of numbers", given)
    return Source(Layout.of(given), given)


def _integer(given: Any) -> int:
    if isinstance(given, bool) or not hasattr(type(given), "__index__"):
        raise _mismatch("a whole number", given)
    integer = operator.index(given)
    if not -(2**63) <= integer < 2**63:
        raise ValueError(f"expected a number that fits i64, got {integer}")
    return integer


def integers(given: Any) -> tuple[int, ...]:
    several = isinstance(given, list | tuple | range)
    return tuple(map(_integer, given if several else [given]))


def _choice(given: object, choices: Sequence[str]) -> int:
    expected = f"one of {', '.join(map(repr, choices))}"
    if not isinstance(given, str):
        raise _mismatch(expected, given)
    if given not in choices:
        near = difflib.get_close_matches(given.lower(), choices, 1)
        advice = f"; did you mean {near[0]!r}?" if near else ""
        raise ValueError(f"expected {expected}, got {given!r}{advice}")
    return choices.index(given)


def setting(parameter: Parameter, given: Any) -> object:
    """For a parameter that takes neither a value nor an operator."""
    match parameter.takes:
        case Takes.INTEGER:
            return _integer(given)
        case Takes.INTEGERS:
            return integers(given)
        case Takes.CHOICE:
            return _choice(given, parameter.choices)
        case Takes.TYPE:
            return min(element_of(given), _core.WEFT_RECORD)
        case Takes.NUMBER if isinstance(given, numbers.Real):
            return float(given)
        case Takes.FLAG if isinstance(given, int | numpy.bool_):
            return int(given)
        case Takes.WORD if isinstance(given, str):
            return given
    expected = {Takes.NUMBER: "a number", Takes.FLAG: "True or False", Takes.WORD: "a string"}
    raise _mismatch(expected[Takes(parameter.takes)], given)


def subscripts(index: Any, shape: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """The fields of a weft_subscript for each axis, by NumPy's rules."""
    range_, take, new_axis = 0, 1, 2
    items = list(index) if isinstance(index, tuple) else [index]
    gaps = [at for at, item in enumerate(items) if item is ...]
    unnamed = len(shape) - sum(item is not None and item is not ... for item in items)
    if len(gaps) > 1:
        raise IndexError("an index can have only one ellipsis")
    if unnamed < 0:
        raise IndexError(f"too many indices for a value of shape {shape}")
    gap = gaps[0] if gaps else len(items)
    items[gap : gap + 1] = [slice(None)] * unnamed
    sizes = iter(shape)
    found: list[tuple[int, ...]] = []
    for item in items:
        if item is None:
            found.append((new_axis,))
        elif isinstance(item, slice):
            taken = range(next(sizes))[item]
            found.append((range_, taken.start, taken.step if len(taken) > 1 else 1, len(taken)))
        elif isinstance(item, numbers.Integral) and not isinstance(item, bool):
            size, at = next(sizes), int(item)
            if not -size <= at < size:
                raise IndexError(f"index {at} is beyond an axis of size {size}")
            found.append((take, at % size))
        else:
            raise _mismatch("whole numbers, slices, ... and None, or one mask", item)
    return tuple(found)
