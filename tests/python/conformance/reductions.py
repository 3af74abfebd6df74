import cv2
import numpy as np
from machine import POINT, noise

from . import call, covers, saturated

STACK = noise("u1", 3, 11, 37, 3)
PLANE = noise("f8", 41, 53)
MASK = noise(bool, 41, 53)
EXTENTS = [
    ({}, None),
    ({"per": "channel"}, (0, 1, 2)),
    ({"per": "image"}, (1, 2, 3)),
    ({"axis": -2}, -2),
]
F64_ERROR = 1e-12


@covers("sum", "mean", "std", "count_nonzero", "min", "max", "minmax")
def statistic(name):
    def peer(x, axis=None):
        if name == "minmax":
            return np.min(x, axis), np.max(x, axis)
        return np.asarray(getattr(np, name)(x, axis))

    rounds = name in ("mean", "std")
    for options, axis in EXTENTS:
        yield call(STACK, **options).gives(peer(STACK, axis), relative=F64_ERROR * rounds)
    yield call(STACK, channel=1).gives(peer(STACK[..., 1]), relative=F64_ERROR * rounds)
    rounds = rounds or name == "sum"
    yield call(PLANE, mask=MASK).gives(peer(PLANE[MASK]), relative=F64_ERROR * rounds)
    gap = np.array([1, np.nan, -3])
    yield call(gap).gives(peer(gap))


@covers("argmin", "argmax", "min_with_index", "max_with_index")
def position(name):
    extreme = "min" if "min" in name else "max"

    def peer(x, axis=None):
        index = getattr(np, f"arg{extreme}")(x, axis)
        return index if name.startswith("arg") else (getattr(np, extreme)(x, axis), index)

    yield call(STACK).gives(peer(STACK))
    yield call(STACK, axis=2).gives(peer(STACK, 2))
    yield call(STACK, per="channel").gives(peer(STACK.reshape(-1, 3), 0))
    losing = np.inf if extreme == "min" else -np.inf
    yield call(PLANE, mask=MASK).gives(peer(np.where(MASK, PLANE, losing)))


@covers("norm", "norm_difference", "norm_relative")
def norm(name):
    relative = cv2.NORM_RELATIVE if name == "norm_relative" else 0
    mask = MASK.astype("u1")
    for dtype in ("u1", "f8"):
        operands = [noise(dtype, 41, 53, 3, seed=i) for i in range(1 if name == "norm" else 2)]
        for kind, code in (("l2", cv2.NORM_L2), ("l1", cv2.NORM_L1), ("linf", cv2.NORM_INF)):
            expected = np.float64(cv2.norm(*operands, code | relative, mask))
            yield call(*operands, norm=kind, mask=mask).gives(expected, relative=F64_ERROR)


@covers("adjacent_difference")
def adjacent_difference(_):
    yield call(PLANE).gives(np.diff(PLANE, prepend=0))
    yield call(PLANE, side="right", axis=0).gives(-np.diff(PLANE, axis=0, append=0))
    x = noise("i2", 999)
    yield call(x).gives(saturated(np.diff(x.astype(float), prepend=0), "i2"))
    yield call(x, difference="maximum").gives(np.r_[x[:1], np.maximum(x[1:], x[:-1])])


@covers("cumsum")
def cumsum(_):
    yield call(STACK).gives(np.cumsum(STACK))
    yield call(STACK, axis=1, type="u8").gives(np.cumsum(STACK, 1, "u1"))
    positive = np.abs(PLANE)
    yield call(positive, axis=1).gives(np.cumsum(positive, 1), relative=F64_ERROR)


@covers("select")
def select(_):
    yield call(PLANE, MASK).gives(PLANE[MASK])
    yield call(PLANE, np.zeros_like(MASK)).gives(np.zeros(0))
    points = noise(POINT, 300)
    yield call(points, points["flag"] > 99).gives(points[points["flag"] > 99])
