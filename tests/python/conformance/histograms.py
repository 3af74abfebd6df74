import math
from fractions import Fraction

import cv2
import numpy as np
from machine import noise

from . import call, covers

STACK = noise("u1", 3, 11, 37, 3)
MASK = noise(bool, 3, 11, 37)
INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
F64_ERROR = 1e-14


def with_limits(dtype):
    limits = np.iinfo(dtype)
    near = [limits.min, limits.min + 1, 0, limits.max - 1, limits.max]
    return np.concatenate([noise(dtype, 200), np.array(near, dtype)])


def between(x, edges, weights=None):
    """NumPy's last bin holds its upper edge too."""
    inside = x < edges[-1]
    return np.histogram(x[inside], edges, weights=None if weights is None else weights[inside])[0]


def exactly(x, bins, low, high):
    low, high = Fraction(low), Fraction(high)
    inside = [Fraction(v) for v in x.ravel().tolist() if low <= v < high]
    return np.bincount([(v - low) * bins // (high - low) for v in inside], minlength=bins)


def beside_edges(dtype, bins, low, high):
    limits = np.iinfo(dtype)
    edges = [low + k * (high - low) // bins + step for k in range(bins + 1) for step in (-1, 0, 1)]
    return np.array([e for e in edges if limits.min <= e <= limits.max], dtype)


@covers("histogram")
def of_images(_):
    yield call(STACK, 256).gives(np.bincount(STACK.ravel(), minlength=256))
    planes = np.moveaxis(STACK, 3, 0)
    yield call(STACK, 7, per="channel").gives(np.array([exactly(p, 7, 0, 256) for p in planes]))
    yield call(STACK, 9, low=[1, 20, 3], high=200, per="channel", mask=MASK).gives(
        np.array([exactly(p[MASK], 9, low, 200) for p, low in zip(planes, [1, 20, 3], strict=True)])
    )
    yield call(STACK, 5, low=-0.5, high=99.5, per="image").gives(
        np.array([exactly(image, 5, -0.5, 99.5) for image in STACK])
    )
    yield call(STACK, 3, channel=1, type="u8").gives(np.full(3, 255, "u1"))
    yield call(MASK, 2).gives(np.bincount(MASK.ravel()))
    yield call(STACK[:, :0], 4, per="channel").gives(np.zeros((3, 4), "i8"))
    low, high = np.array(200, "u1"), np.array(100, "u1")
    yield call(STACK, 4, low=low, high=high).gives(np.zeros(4, "i8"))


@covers("histogram")
def of_integers(_):
    for dtype in INTEGERS:
        least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        for bins, low, high in [(7, least, most), (1000, least + 3, most - 9), (333, 5, 100)]:
            x = np.concatenate([with_limits(dtype), beside_edges(dtype, bins, low, high)])
            counts = exactly(x, bins, low, high)
            yield call(x, bins, low=low, high=high).gives(counts)
            yield call(x, bins, low=np.array(low, dtype), high=np.array(high, dtype)).gives(counts)
    for dtype in INTEGERS[:4]:
        limits = np.iinfo(dtype)
        x = np.arange(limits.min, limits.max + 1).astype(dtype)
        for bins in (1, 255, 65536, 100003):
            levels = np.arange(len(x)) * bins // len(x)
            yield call(x, bins).gives(np.bincount(levels, minlength=bins))


@covers("histogram")
def with_whole_widths(_):
    for dtype in INTEGERS[:6]:
        x = np.arange(max(np.iinfo(dtype).min, -300), min(np.iinfo(dtype).max, 300)).astype(dtype)
        for bins, low, high in [(4, 87, 206), (7, -100, 100), (9, 3, 8), (5, -70000, 70001)]:
            q, r = divmod(high - low, bins)
            edges = np.array([low + k * q + min(k, r) for k in range(bins + 1)])
            yield call(x, bins, low=low, high=high, whole_widths=True).gives(between(x, edges))


@covers("histogram")
def of_floats(_):
    for dtype in ("f2", "f4", "f8"):
        tiny = np.finfo(dtype).smallest_subnormal
        odd = [np.nan, np.inf, -np.inf, -0.0, tiny, -tiny, np.nextafter(np.array(147, dtype), 0)]
        x = np.concatenate([np.arange(-3, 150, 0.25), odd]).astype(dtype)
        yield call(x, 3, low=0, high=147).gives(exactly(x, 3, 0, 147))
        yield call(x, 49, low=0, high=49).gives(exactly(x, 49, 0, 49))


@covers("histogram")
def with_weights(_):
    x = np.arange(400, dtype="u1") % 8
    for dtype, wide in [("i2", "i8"), ("u8", "u8")]:
        weights = noise(dtype, 400)
        sums = np.array([weights[x // 2 == k].sum(dtype=wide) for k in range(3)])
        yield call(x, 3, high=6, weights=weights).gives(sums)
    weights = noise("f8", 400) * np.tile([1, 1e-300, 1e300, 5e-320, 1, 1, 1, 1], 50)
    weights[[4, 5, 6, 14, 7]] = [np.inf, -np.inf, np.inf, -np.inf, np.nan]
    sums = [math.fsum(weights[x == k]) for k in range(4)] + [np.inf, -np.inf, np.nan, np.nan, 0]
    yield call(x, 9, high=9, weights=weights).gives(np.array(sums), relative=F64_ERROR)


@covers("histogram_with_edges")
def with_edges(_):
    listed = [-np.inf, -100.5, -3, 0, 0, 17.25, 100, 255, 256, 40000]
    for dtype in INTEGERS:
        x = np.concatenate([with_limits(dtype), np.arange(-110, 260).astype(dtype)])
        yield call(x, listed).gives(between(x, listed))
        for count in (2, 3, 4, 5, 64):
            edges = np.sort(x[-count * 8 :: 8])
            yield call(x, edges).gives(between(x, edges))
    x = np.array([np.nan, np.inf, -np.inf, -0.0, 1e-45, -1e-45, 17.25, 17.2, 40000], "f4")
    yield call(x, listed).gives(between(x, listed))
    for stack in (STACK, STACK.astype("f4")):
        edges = np.sort(noise("u1", 3, 6)).astype("i4")
        yield call(stack, edges, per="channel").gives(
            np.array([between(stack[..., c], edges[c]) for c in range(3)])
        )
        yield call(stack, edges, per="image", mask=MASK).gives(
            np.array([between(stack[n][MASK[n]], edges[n]) for n in range(3)])
        )


@covers("equalize")
def equalize(_):
    dull = STACK // 3 + 40
    dull[1, :, :, 2] = 77
    each = [[cv2.equalizeHist(image[..., c].copy()) for c in range(3)] for image in dull]
    expected = np.moveaxis(np.array(each), 1, 3)
    yield call(dull).gives(expected)
    yield call((dull ^ 128).view("i1")).gives((expected ^ 128).view("i1"))
    yield call(dull, mask=np.zeros_like(MASK)).gives(dull)
    yield call(dull[:, :0]).gives(dull[:, :0])
    deep = noise("u2", 20, 31) // 9
    above = np.searchsorted(np.sort(deep, None), deep, "right") - np.sum(deep == deep.min())
    yield call(deep).gives(np.rint(above * (65535 / above.max())).astype("u2"))


def rings_of(x, ring, count):
    parts = [x[ring == k].astype("f8") for k in range(count)]
    return (
        np.array([len(p) for p in parts]),
        np.array([math.fsum(p) / len(p) if len(p) else np.nan for p in parts]),
        np.array([p.std() if len(p) else np.nan for p in parts]),
    )


@covers("radial_profile")
def radial_profile(_):
    y, x = np.mgrid[:23, :31]
    ring = np.rint(np.hypot(x - 15, y - 11))
    steep = noise("f4", 23, 31) * (10.0 ** (20 - 2 * ring)).astype("f4")
    for image in (noise("u1", 23, 31), noise("i2", 23, 31), noise("i4", 23, 31), steep):
        yield call(image, 21).gives(rings_of(image, ring, 21), relative=100 * F64_ERROR)
    # A quarter turn lays the stretched axis along x.
    image, mask = noise("u2", 23, 31), noise(bool, 23, 31)
    ring = np.rint(np.hypot((x + 2.3) / 1.5, y - 7))
    yield call(
        image, 9, center_x=-2.3, center_y=np.array(7), ratio=1.5, angle=np.pi / 2, mask=mask
    ).gives(rings_of(image[mask], ring[mask], 9), relative=100 * F64_ERROR)
    # Clockwise from vertical is up and to the right.
    ring = np.rint(np.hypot(((x - 15) - (y - 11)) / 3, (x - 15) + (y - 11)) / np.sqrt(2))
    yield call(image, 9, ratio=3, angle=np.pi / 4).gives(
        rings_of(image, ring, 9), relative=100 * F64_ERROR
    )
