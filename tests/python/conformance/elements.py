import cv2
import numpy as np
from machine import noise

from . import call, covers, saturated

SHAPE = (13, 37, 3)


def pair(dtype):
    return noise(dtype, *SHAPE), noise(dtype, *SHAPE, seed=1)


@covers("add", "subtract", "multiply", "divide", "minimum", "maximum", "absdiff")
def binary(name):
    peer = (lambda a, b: np.abs(a - b)) if name == "absdiff" else getattr(np, name)
    for dtype in ("u1", "i2", "i4"):
        a, b = pair(dtype)
        b[b == 0] = 1
        yield call(a, b).gives(saturated(peer(a.astype(float), b.astype(float)), dtype))
    for dtype in ("f2", "f4", "f8"):
        a, b = pair(dtype)
        yield call(a, b).gives(peer(a, b))
    a, b = pair("f4")
    yield call(a, [1.5, -2, 3]).gives(peer(a, np.float32([1.5, -2, 3])))
    yield call(7.25, a[::-1, ::2]).gives(peer(np.float32(7.25), a[::-1, ::2]))
    yield call(a, b[0]).gives(peer(a, b[0]))
    a = noise("u2", *SHAPE)
    yield call(a, 300, scale=3).gives(saturated(peer(a.astype(float), 300) / 8, "u2"))
    yield call(a, 300, type="f64").gives(peer(a.astype(float), 300))


@covers("add", "subtract", "multiply")
def wrapping_and_complex(name):
    a, b = pair("i2")
    yield call(a, b, wrap=True).gives(getattr(np, name)(a, b))
    a, b = pair("c16")
    yield call(a, b).gives(getattr(np, name)(a, b), relative=1e-15)


@covers("add", "subtract", "multiply", "absdiff")
def as_opencv(name):
    a, b = pair("u1")
    yield call(a, b).gives(getattr(cv2, name)(a, b))


@covers("abs", "negative", "sqrt")
def unary(name):
    peer = getattr(np, name)
    for dtype in ("f4", "f2", "f8"):
        x = noise(dtype, *SHAPE)
        yield call(x).gives(peer(x))
    x = np.arange(-32768, 32768, 5).astype("i2")
    yield call(x).gives(saturated(np.nan_to_num(peer(x.astype(float))), "i2"))


@covers("normalize")
def normalize(_):
    x = noise("u1", *SHAPE)
    means, deviations = [123.675, 116.28, 103.53], [58.395, 57.12, 57.375]
    expected = (x - np.float32(means)) / np.float32(deviations)
    yield call(x, means, deviations, type="f32").gives(expected)
    x = noise("i2", 1001)
    yield call(x, 100, 7).gives(saturated((x - 100.0) / 7, "i2"))


@covers("cast")
def cast(_):
    x = noise("f4", *SHAPE) * 3
    x[0, :, 0] = np.arange(SHAPE[1]) - 7.5
    for dtype in ("uint8", "int8", "int32"):
        yield call(x, dtype).gives(saturated(x.astype(float), dtype))
    for dtype in (np.float16, np.float64, np.complex64, bool):
        yield call(x, dtype).gives(x.astype(dtype))
    yield call(x, "i16", rounding="zero").gives(x.astype("i2"))
    wide = noise("i8", 500)
    yield call(wide, "u8", wrap=True).gives(wide.astype("u1"))
    yield call(wide, "f32").gives(wide.astype("f4"))


@covers("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")
def comparison(name):
    peer = getattr(np, name)
    a, b = (x % 4 for x in pair("u1"))
    yield call(a, b).gives(peer(a, b))
    yield call(a, 1.5).gives(peer(a, 1.5))
    special = np.float32([np.nan, -np.inf, -1, -0.0, 0, 1, np.inf])
    yield call(special[:, None], special[None]).gives(peer(special[:, None], special))


@covers("where")
def where(_):
    a, b = pair("i2")
    mask = noise(bool, *SHAPE)
    yield call(mask, a, b).gives(np.where(mask, a, b))
    yield call(mask[..., 0], a, -5).gives(np.where(mask[..., :1], a, np.int16(-5)))


@covers("threshold")
def threshold(_):
    x = noise("u1", *SHAPE)
    yield call(x, "greater", 100).gives(cv2.threshold(x, 100, 0, cv2.THRESH_TRUNC)[1])
    yield call(x, "less", 101, value=0).gives(cv2.threshold(x, 100, 0, cv2.THRESH_TOZERO)[1])
    x = noise("f4", 999)
    yield call(x, "less", -2.5).gives(np.maximum(x, np.float32(-2.5)))
