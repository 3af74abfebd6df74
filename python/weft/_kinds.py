"""Sorts Python's types into arrays, containers, values and constants, for the extension."""

import sys
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from types import BuiltinFunctionType, EllipsisType, FunctionType, NoneType
from typing import Any, NamedTuple

import numpy

from . import _core
from ._containers import Batch, Records
from ._elements import ELEMENTS, workable
from ._frameworks import DLPACK, NUMPY, CuPy, Framework, Jax, Torch


class Kind(NamedTuple):
    reading: int
    framework: Framework | None = None
    # Gives what the extension reads: for a constant, what stands for it in a key.
    convert: Callable[[Any], Any] | None = None
    exchange_api: object = None


_torch, _cupy, _jax = cache(Torch), cache(CuPy), cache(Jax)


def _derives(cls: type, module: str, name: str) -> bool:
    base = getattr(sys.modules.get(module), name, None)
    return base is not None and issubclass(cls, base)


def _array_kind(cls: type) -> Kind | None:
    if _derives(cls, "numpy.ma", "MaskedArray"):
        raise TypeError("weft would ignore a masked array's mask: pass its data and mask apart")
    if _derives(cls, "jax.core", "Tracer"):
        raise TypeError("weft cannot be traced by JAX: call it outside jit, or in a pure_callback")
    if issubclass(cls, numpy.ndarray):
        return Kind(_core.READ_NDARRAY, NUMPY)
    if _derives(cls, "torch", "Tensor"):
        torch = _torch()
        if torch.api:
            return Kind(_core.READ_EXCHANGE, torch, torch.checked, torch.api)
        return Kind(_core.READ_CAPSULE, torch, torch.export)
    if hasattr(cls, "__dlpack__"):
        framework = DLPACK
        if _derives(cls, "cupy", "ndarray"):
            framework = _cupy()
        elif _derives(cls, "jax", "Array"):
            framework = _jax()
        return Kind(_core.READ_CAPSULE, framework, framework.export)
    if hasattr(cls, "__array_interface__") or issubclass(cls, memoryview):
        return Kind(_core.READ_NDARRAY, NUMPY, numpy.asarray)
    return None


def _constant_kind(cls: type) -> Kind:
    # These are equal where they differ, as 0.0 and -0.0 do, or have no hash.
    if issubclass(cls, float | complex | slice):
        return Kind(_core.READ_CONSTANT, convert=repr)
    unchanging = (NoneType, EllipsisType, FunctionType, BuiltinFunctionType, type)
    by_value = cls.__hash__ is not None and cls.__hash__ is not object.__hash__
    if by_value or issubclass(cls, unchanging) or _derives(cls, "torch", "dtype"):
        return Kind(_core.READ_CONSTANT)
    raise TypeError(
        "expected an array, or a constant that cannot change (such as a number, a string or a "
        f"frozen dataclass), or a list, tuple or dict of these; got {cls.__qualname__}"
    )


class _Kinds(dict[type, Kind]):
    def __missing__(self, cls: type) -> Kind:
        if issubclass(cls, list | tuple):
            kind = Kind(_core.READ_SEQUENCE)
        elif issubclass(cls, dict):
            kind = Kind(_core.READ_DICT)
        elif issubclass(cls, numpy.generic):
            kind = Kind(
                _core.READ_CONSTANT, convert=lambda scalar: (scalar.dtype, scalar.tobytes())
            )
        else:
            kind = _array_kind(cls) or _constant_kind(cls)
        return self.setdefault(cls, kind)


KINDS = _Kinds(
    {
        Records: Kind(_core.READ_RECORDS, convert=attrgetter("data")),
        Batch: Kind(_core.READ_BATCH, convert=attrgetter("images")),
    }
)
_core.set_tables(KINDS, ELEMENTS, workable)


def is_array(thing: object) -> bool:
    try:
        return KINDS[type(thing)].reading <= _core.READ_BATCH
    except TypeError:
        return False
