"""Element types: weft's names, the extension's numbers, and NumPy's dtypes."""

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


def _add_record(dtype: Dtype) -> int:
    assert dtype.names is not None and dtype.fields is not None
    fields = tuple((name, dtype.fields[name][1], ELEMENTS[dtype[name]]) for name in dtype.names)
    try:
        return _core.add_record(dtype.itemsize, fields)
    except TypeError as error:
        if not dtype.isalignedstruct and "multiples" in str(error):
            raise TypeError(f"{error}: make the dtype with align=True") from None
        raise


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
