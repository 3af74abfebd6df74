"""Bits, tests, choices, products and floor division."""

from fractions import Fraction

import cv2
import numpy as np
from machine import noise

from . import call, covers, saturated

SHAPE = (13, 37, 3)
INTEGERS = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8")
FLOATS = ("f4", "f2", "f8")


def extremes(dtype):
    """The ends of the type, the numbers around its middle and 0, and a few at random."""
    if np.dtype(dtype).kind == "f":
        limits = np.finfo(dtype)
        sizes = [0, limits.smallest_subnormal, limits.tiny, 0.1, 1, 2.5, 7, limits.max, np.inf]
        return np.array([np.nan, *sizes, *(-float(size) for size in sizes)], dtype)
    limits = np.iinfo(dtype)
    centres = (limits.min, limits.min // 2, 0, limits.max // 2, limits.max)
    near = {centre + step for centre in centres for step in range(-2, 3)}
    return np.append(
        np.array([n for n in near if limits.min <= n <= limits.max], dtype), noise(dtype, 6)
    )


def combinations(*dtypes):
    """Every pair, for bytes; else every combination of extremes."""
    whole = [len(dtypes) == 2 and np.dtype(dtype).itemsize == 1 for dtype in dtypes]
    axes = [
        np.arange(256).astype(t) if w else extremes(t) for t, w in zip(dtypes, whole, strict=True)
    ]
    return [grid.ravel() for grid in np.meshgrid(*axes)]


def exactly(formula, *operands):
    """With Python's integers, saturated to the first operand's type."""
    limits = np.iinfo(operands[0].dtype)
    results = map(formula, *(operand.tolist() for operand in operands))
    return np.array([min(max(n, limits.min), limits.max) for n in results], operands[0].dtype)


@covers("bitwise_and", "bitwise_or", "bitwise_xor")
def bitwise(name):
    peer = getattr(np, name)
    for dtype in (*INTEGERS, bool):
        a, b = noise(dtype, *SHAPE), noise(dtype, *SHAPE, seed=1)
        yield call(a, b).gives(peer(a, b))
    a = noise("u1", *SHAPE)
    yield call(a, [15, 240, -2]).gives(peer(a, np.uint8([15, 240, 254])))


@covers("bitwise_not")
def bitwise_not(_):
    for dtype in (*INTEGERS, bool):
        x = noise(dtype, *SHAPE)
        yield call(x).gives(~x)
    x = noise("u1", 5, 9, 4)
    yield call(x, keep_alpha=True).gives(x ^ np.uint8([255, 255, 255, 0]))


@covers("left_shift", "right_shift")
def shifts(name):
    peer = getattr(np, name)
    for dtype in INTEGERS:
        x, count = np.meshgrid(extremes(dtype), np.arange(-2, 70).astype(dtype))
        yield call(x, count).gives(peer(x, count))
    x = noise("u1", 99)
    for count in (3, -1, 256):
        yield call(x, count).gives(peer(x.astype("i8"), count).astype("u1"))


@covers("logical_and", "logical_or", "logical_xor")
def logical(name):
    peer = getattr(np, name)
    a, b = noise(bool, *SHAPE), noise(bool, *SHAPE, seed=1)
    yield call(a, b).gives(peer(a, b))
    a, b = combinations("f2", "i8")
    yield call(a, b).gives(peer(a, b))
    yield call(a, 1e-300).gives(peer(a, True))


@covers("isnan", "isinf", "isfinite", "logical_not")
def kinds(name):
    peer = getattr(np, name)
    for dtype in (*FLOATS, "u1", "i8"):
        yield call(extremes(dtype)).gives(peer(extremes(dtype)))
    z = np.stack(combinations("f4", "f4"), axis=1).view("c8")[:, 0]
    yield call(z).gives(peer(z))


@covers("isclose")
def isclose(_):
    for dtype in ("f4", "f8"):
        a, b = combinations(dtype, dtype)
        yield call(a, b).gives(np.isclose(a, b))
        yield call(a, b, 0.5, 1, equal_nan=True).gives(np.isclose(a, b, 0.5, 1, equal_nan=True))
    a, b = combinations("u1", "u1")
    yield call(a, b, rtol=0, atol=3).gives(cv2.absdiff(a, b).ravel() <= 3)
    a, b = noise("c16", 999), noise("c16", 999, seed=1)
    yield call(a, b, 0.75, 20).gives(np.isclose(a, b, 0.75, 20))


@covers("masked_fill")
def masked_fill(_):
    x, other, mask = noise("u1", *SHAPE), noise("u1", *SHAPE, seed=1), noise(bool, *SHAPE[:2])
    yield call(x, mask, other).gives(cv2.copyTo(other, mask.view("u1"), x.copy()))
    yield call(x, mask, [1, 2, 300]).gives(np.where(mask[..., None], np.uint8([1, 2, 255]), x))


@covers("clip")
def clip(_):
    for dtype in ("u1", "i2", "u8", "i8", *FLOATS):
        x, low, high = combinations(dtype, dtype, dtype)
        yield call(x, low, high).gives(np.minimum(np.maximum(x, low), high))
    x = noise("u1", *SHAPE)
    yield call(x, -5, [100, 200, 300]).gives(np.clip(x, 0, np.uint8([100, 200, 255])))
    yield call(x, high=9).gives(np.clip(x, None, 9))


@covers("threshold")
def threshold_on_magnitude(_):
    z = np.append(noise("c16", 999), 0)
    limited = np.minimum(abs(z), 60) * np.exp(1j * np.angle(z))
    yield call(z, "greater", 60).gives(limited, relative=1e-15)
    raised = np.maximum(abs(z), 60) * np.exp(1j * np.angle(z)) * (z != 0)
    yield call(z.astype("c8"), "less", 60).gives(raised.astype("c8"), relative=3e-7)
    yield call(z, "less", 60, value=5).gives(np.where(abs(z) < 60, 5, z))


@covers("threshold_outside")
def threshold_outside(_):
    x = noise("u1", *SHAPE)
    yield call(x, 50, 200, 0, 255).gives(np.select([x < 50, x > 200], np.uint8([0, 255]), x))
    yield call(x, 50, [60, 70, 80]).gives(np.clip(x, 50, np.uint8([60, 70, 80])))
    x = extremes("f4")
    yield call(x, -1, 2.5, above=9).gives(np.select([x < -1, x > 2.5], np.float32([-1, 9]), x))


@covers("floor_divide", "remainder")
def floor_division(name):
    def of_integers(a, b):
        if name == "remainder":
            return a % b if b else 0
        return a // b if b else a * 2**64

    for pair in (*zip(INTEGERS, INTEGERS, strict=True), ("u8", "i8"), ("i8", "u8"), ("u2", "i4")):
        a, b = combinations(*pair)
        yield call(a, b).gives(exactly(of_integers, a, b))
    for dtype in FLOATS:
        for a, b in (
            combinations(dtype, dtype),
            (noise(dtype, 999), noise(dtype, 999, seed=1) / 99),
        ):
            yield call(a, b).gives(getattr(np, name)(a, b))


@covers("multiply_add")
def multiply_add(_):
    for dtype in INTEGERS:
        x = combinations(dtype, dtype, dtype)
        yield call(*x).gives(exactly(lambda a, b, c: a * b + c, *x))
    for dtype, scale in (("i2", 9), ("i4", 31), ("u8", 63), ("i8", 62), ("i8", 1), ("i8", -2)):
        x = [operand[::3] for operand in combinations(dtype, dtype, dtype)]
        exact = [(a * b + c) / Fraction(2) ** scale for a, b, c in np.transpose(x).tolist()]
        for rounding, whole in (("even", round), ("zero", int)):
            expected = exactly(lambda _, value, whole=whole: whole(value), x[0], np.array(exact))
            yield call(*x, scale=scale, rounding=rounding).gives(expected)
    a, b = noise("f4", 999), noise("f4", 999, seed=1)
    yield call(a, b, -(a * b)).gives((a.astype(float) * b - a * b).astype("f4"))
    a, b, c = (noise("c16", 999, seed=seed) for seed in range(3))
    yield call(a, b, c).gives(a * b + c, absolute=1e-11)


@covers("multiply_scaled")
def multiply_scaled(_):
    for dtype in INTEGERS:
        a, b = combinations(dtype, dtype)
        most = np.iinfo(dtype).max
        nearest = exactly(lambda a, b, most=most: (2 * a * b + most) // (2 * most), a, b)
        yield call(a, b).gives(nearest)
        inward = exactly(lambda a, b, most=most: abs(a * b) // most * (-1) ** (a * b < 0), a, b)
        yield call(a, b, rounding="zero").gives(inward)
    a, b = combinations("u1", "u1")
    yield call(a, b).gives(cv2.multiply(a, b, scale=1 / 255).ravel())
    a, b = combinations("f4", "f4")
    yield call(a, b).gives(a * b)


@covers("accumulate_square", "accumulate_product", "accumulate_weighted")
def accumulate(name):
    peer = getattr(cv2, "accumulate" + name.removeprefix("accumulate_").title())
    total, mask = abs(noise("f4", *SHAPE)), noise(bool, *SHAPE[:2])
    for dtype in ("u1", "u2", "f4"):
        x, y = abs(noise(dtype, *SHAPE, seed=1)), abs(noise(dtype, *SHAPE, seed=2))
        factors = (x, y) if name == "accumulate_product" else (x,)
        weight = (0.3,) if name == "accumulate_weighted" else ()
        expected = peer(*factors, total.copy(), *weight, mask=mask.view("u1"))
        yield call(total, *factors, *weight, mask=mask).gives(expected, relative=3e-7)


@covers("accumulate_square")
def accumulate_integers(_):
    total, x = combinations("i4", "i2")
    yield call(total, x).gives(saturated(total + x.astype(float) ** 2, "i4"))
