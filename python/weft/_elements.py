"""Element types: weft's names, the extension's numbers, and NumPy's dtypes."""

from functools import cache
from math import gcd, prod
from typing import Any, TypeAlias

import numpy

from . import _core

Dtype: TypeAlias = numpy.dtype[Any]
Type: TypeAlias = Any
"""One of weft's names, such as "f32", or a type of NumPy, PyTorch, CuPy or JAX."""

NAMED = {_core.type_name(element): element for element in range(1, _core.WEFT_RECORD)}

_NUMPY_NAMES = {
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"cf{bits}": f"complex{2 * bits}" for bits in (32, 64)},
    "bool": "bool",
}
_dtypes: dict[int, Dtype] = {NAMED[ours]: numpy.dtype(name) for ours, name in _NUMPY_NAMES.items()}
for _bits in (16, 32, 64):
    _dtypes[NAMED[f"ci{_bits}"]] = numpy.dtype([(part, f"int{_bits}") for part in ("real", "imag")])


def _fields(dtype: Dtype) -> list[tuple[str, int, Dtype]]:
    """Names, offsets and types. The items of a subarray are the fields "0", "1" and so on."""
    if dtype.subdtype:
        item = dtype.base
        return [(str(i), i * item.itemsize, item) for i in range(prod(dtype.shape))]
    fields: Any = dtype.fields
    return [(name, fields[name][1], dtype[name]) for name in dtype.names or ()]


def _aligned(dtype: Dtype) -> Dtype:
    """As a C compiler would lay it out."""
    if dtype.subdtype:
        return numpy.dtype((_aligned(dtype.base), dtype.shape))
    if dtype.names is None:
        return dtype
    return numpy.dtype([(name, _aligned(each)) for name, _, each in _fields(dtype)], align=True)


@cache
def _alignment(dtype: Dtype) -> int:
    return _aligned(dtype).alignment


@cache
def is_aligned(dtype: Dtype) -> bool:
    return dtype.itemsize % _alignment(dtype) == 0 and all(
        offset % _alignment(each) == 0 and is_aligned(each) for _, offset, each in _fields(dtype)
    )


def _element_of_field(dtype: Dtype) -> int:
    if dtype.subdtype:
        names, offsets, types = zip(*_fields(dtype), strict=True)
        dtype = numpy.dtype({"names": names, "offsets": offsets, "formats": types})
    return ELEMENTS[dtype]


def _add_record(dtype: Dtype) -> int:
    stored = dtype if is_aligned(dtype) else _aligned(dtype)
    fields = tuple((name, at, _element_of_field(each)) for name, at, each in _fields(stored))
    return _core.add_record(stored.itemsize, fields)


@cache
def _has_gaps(dtype: Dtype) -> bool:
    types = [each for _, _, each in _fields(dtype)]
    if not types:
        return False
    return sum(each.itemsize for each in types) < dtype.itemsize or any(map(_has_gaps, types))


def workable(array: Any, is_output: bool) -> Any:
    """The array of NumPy's itself, or a copy where the library cannot work on it."""
    dtype, base = array.dtype, array.base
    if not is_aligned(dtype):
        return array.astype(_aligned(dtype))
    # The library may write the gaps in a record, where a view of some fields has the others.
    hides_fields = is_output and getattr(base, "dtype", dtype) != dtype and _has_gaps(dtype)
    places = gcd(array.ctypes.data, *array.strides)
    return array.copy() if hides_fields or places % _alignment(dtype) else array


class _Elements(dict[Dtype, int]):
    def __missing__(self, dtype: Dtype) -> int:
        if not dtype.isnative:
            raise TypeError(f"{dtype} has another machine's byte order: convert it with astype")
        if dtype.names is not None:
            element = _add_record(dtype)
        elif dtype.name == "bfloat16":
            element = NAMED["bf16"]
        else:
            raise TypeError(f"weft has no type for {dtype}")
        _dtypes.setdefault(element, dtype)
        return self.setdefault(dtype, element)


ELEMENTS = _Elements({dtype: element for element, dtype in _dtypes.items()})


def element_of(type_: Type) -> int:
    """Where a name is weft's and NumPy's, as "u8" and "i8" are, it means weft's type."""
    if isinstance(type_, str) and type_ in NAMED:
        return NAMED[type_]
    if type(type_).__module__ == "torch":
        type_ = str(type_).removeprefix("torch.")
    if isinstance(type_, str) and type_ == "bfloat16":
        return NAMED["bf16"]
    try:
        dtype = numpy.dtype(type_)
    except (TypeError, ValueError):
        raise TypeError(f"expected a dtype or one of {', '.join(NAMED)}, got {type_!r}") from None
    return ELEMENTS[dtype]


def dtype_of(element: int) -> Dtype:
    if element in _dtypes:
        return _dtypes[element]
    try:
        from ml_dtypes import bfloat16
    except ImportError:
        raise TypeError("NumPy has bf16 only with the package ml_dtypes installed") from None
    return _dtypes.setdefault(element, numpy.dtype(bfloat16))


def framework_name(element: int) -> str | None:
    """What the frameworks call the type; None if it is a structured one."""
    name = _core.type_name(element)
    return "bfloat16" if name == "bf16" else _NUMPY_NAMES.get(name)
