import numpy as np
from machine import noise

from . import call, covers, saturated
from .logic import INTEGERS, extremes


def directed(x, dtype, rounding):
    """NumPy's cast, moved to the neighbour where the rounding differs from ties to even."""
    near = x.astype(dtype)
    exact, rounded = x.astype(np.longdouble), near.astype(np.longdouble)
    if rounding == "zero":
        return np.where(abs(rounded) > abs(exact), np.nextafter(near, near.dtype.type(0)), near)
    beyond = np.nextafter(near, np.copysign(np.inf, near))
    return np.where(beyond - exact == exact - rounded, beyond, near)


@covers("cast")
def to_floats(_):
    halves = np.arange(0, 2**16, 3).astype("u2").view("f2")
    ties = (halves.astype("f4") + np.nextafter(halves, np.float16(0))) / 2
    near_ties = np.concatenate([ties, np.nextafter(ties, 0), ties * 1.0001, extremes("f4")])
    singles = noise("u4", 999).view("f4")
    doubles = (singles.astype("f8") + np.nextafter(singles, 0)) / 2
    powers = np.uint64(1) << np.arange(64, dtype="u8")
    longs = np.concatenate([(powers[:, None] + powers).ravel(), ~powers])
    for rounding in ("zero", "away"):
        for x, dtype in (
            (near_ties, "f2"),
            (np.append(doubles, extremes("f8")), "f4"),
            (np.arange(2**16).astype("u2"), "f2"),
            (longs, "f8"),
            (longs.view("i8"), "f8"),
            (longs, "f4"),
            (longs.astype("i4"), "f4"),
        ):
            yield call(x, np.dtype(dtype), rounding=rounding).gives(directed(x, dtype, rounding))


def rescaled(x, dtype, rounding):
    source, target = np.iinfo(x.dtype), np.iinfo(dtype)
    span = source.max - source.min
    above = (x.astype(object) - source.min) * (target.max - target.min) + target.min * span
    if rounding == "zero":
        return (abs(above) // span * np.where(above < 0, -1, 1)).astype(dtype)
    return ((2 * above + span) // (2 * span)).astype(dtype)


@covers("rescale")
def rescale(_):
    byte = np.arange(256).astype("u1")
    yield call(byte, "f32").gives(byte / np.float32(255))
    yield call(byte / np.float32(255), "u8", rounding="zero").gives(byte)
    for source in INTEGERS:
        x = np.append(extremes(source), noise(source, 999))
        for target in INTEGERS:
            for rounding in ("even", "zero"):
                yield call(x, np.dtype(target), rounding=rounding).gives(
                    rescaled(x, target, rounding)
                )
    yield call(byte, bool).gives(byte > 127)
    yield call(byte > 9, "i16").gives(np.where(byte > 9, 32767, -32768).astype("i2"))
    words = np.arange(2**16).astype("u2")
    yield call(words, "u8").gives(saturated(words / 257, "u1"))
    yield call(byte, "u8", 16, 235).gives(saturated((byte - 16.0) * 255 / 219, "u1"))
    yield call(byte, "f64", to_low=-1).gives(np.interp(byte, (0, 255), (-1, 1)), absolute=3e-16)
    yield call(byte, "u8", 7, 7, 3, 9).gives(np.full(256, 3, "u1"))


GROUPINGS = (
    {"block": 32},
    {},
    {"axis": 0},
    {"axis": -1},
    {"block": 4, "axis": 0},
    {"block": 7},
    {"block": 96},
    {"block": 1},
    {"block": 5, "axis": 0},
)


def per_group(reduce, x, axis=None, block=None):
    if block:
        axis = -1 if axis is None else axis
        return reduce.reduceat(x, np.arange(0, x.shape[axis], block), axis)
    return reduce.reduce(x, None if axis is None else 1 - axis % 2)


def per_element(numbers, shape, axis=None, block=None):
    if block:
        axis = -1 if axis is None else axis
        return numbers.repeat(block, axis)[: shape[0], : shape[1]]
    return numbers[:, None] if axis == 0 else numbers


@covers("quantize", "dequantize", "quantize_dynamic")
def as_onnx(name):
    """The formulas of QuantizeLinear, DequantizeLinear and DynamicQuantizeLinear."""
    x = noise("f4", 10, 96) + 30
    for groups in GROUPINGS:
        low = np.minimum(per_group(np.minimum, x, **groups), 0)
        scale = np.asarray((np.maximum(per_group(np.maximum, x, **groups), 0) - low) / 255)
        zero_point = np.asarray(saturated(-low / scale, "u1"))
        scales, zeros = (per_element(each, x.shape, **groups) for each in (scale, zero_point))
        values = saturated(np.rint(x / scales) + zeros, "u1")
        if name == "quantize":
            yield call(x, "u8", scale, zero_point, **groups).gives(values)
        elif name == "dequantize":
            restored = (values.astype("f4") - zeros) * scales
            yield call(values, scale, zero_point, **groups).gives(restored)
        else:
            yield call(x, "u8", **groups).gives((values, scale, zero_point))


@covers("quantize")
def quantize_extremes(_):
    x = extremes("f4")
    yield call(x, "i8", 5, 1).gives(saturated(np.nan_to_num(np.rint(x / 5) + 1), "i1"))
    image = noise("f2", 5, 9, 3)
    yield call(image, "i16", [0.5, 0.25, 2]).gives(saturated(image * np.float32([2, 4, 0.5]), "i2"))


@covers("quantize_dynamic")
def symmetric(_):
    x = noise("f4", 3, 64)
    x[1] = 0
    scale = np.where(x.any(axis=1), abs(x).max(axis=1) / 127, 1)
    values = saturated(x / scale[:, None], "i1")
    yield call(x, "i8", axis=0, symmetric=True).gives((values, scale, np.zeros(3, "i1")))
