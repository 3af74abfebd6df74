import cv2
import numpy as np
from machine import noise

from . import call, covers
from .reductions import EXTENTS, F64_ERROR, MASK, PLANE, STACK

INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
OTHER_STACK = noise("u1", *STACK.shape, seed=1)
WAVE = noise("c16", 41, 53)


def corners(dtype):
    """Two arrays with every pair of a type's extremes, as Python's integers too."""
    limits = np.iinfo(dtype)
    values = [limits.min, limits.min + 1, 0, 1, limits.max - 1, limits.max]
    a, b = np.array([(x, y) for x in values for y in values], dtype).T
    return a, b, a.astype(object), b.astype(object)


def low_bits(number, dtype):
    return np.uint64(number % 2**64).astype("u8" if np.dtype(dtype).kind == "u" else "i8")


@covers("prod")
def prod(_):
    odd = STACK | 1
    for options, axis in EXTENTS:
        yield call(odd, **options).gives(np.prod(odd, axis))
    odd = noise("i4", 100_003) | 1
    yield call(odd).gives(np.prod(odd))
    yield call(odd, type="i8").gives(np.prod(odd, dtype="i1"))
    near_one = 1 + PLANE / 1000
    yield call(near_one, mask=MASK).gives(np.prod(near_one[MASK]), relative=F64_ERROR)
    yield call(near_one, axis=0).gives(np.prod(near_one, 0), relative=F64_ERROR)
    yield call(WAVE, axis=1).gives(np.prod(WAVE, 1), relative=F64_ERROR)
    yield call(np.arange(1, 31, dtype="u1"), type="f64").gives(2.6525285981219107e32, 0, F64_ERROR)
    yield call(np.float32([1e30, 1e30, 1e-40, 1e-20])).gives(np.float32(1), relative=1e-5)
    for factors in ([], [0, np.inf], [-np.inf, 2], [np.nan, 0]):
        yield call(np.array(factors, float)).gives(np.prod(np.array(factors, float)))


@covers("sum_log")
def sum_log(_):
    x = np.maximum(STACK, 1)
    for options, axis in EXTENTS:
        exact = np.log(x, dtype=float).sum(axis)
        yield call(x, **options).gives(exact.astype("f4"), relative=2e-7)
        yield call(x, type="f64", **options).gives(exact, relative=F64_ERROR)
    yield call(PLANE, mask=PLANE > 0).gives(np.log(PLANE[PLANE > 0]).sum(), relative=F64_ERROR)
    yield call(WAVE).gives(np.log(WAVE).sum(), relative=F64_ERROR)
    for terms in ([], [2, 0], [2, -1], [np.inf], [5e-324, 1e308]):
        terms = np.array(terms, float)
        yield call(terms).gives(np.log(terms).sum(), relative=F64_ERROR)


@covers("dot")
def dot(_):
    for options, axis in EXTENTS:
        yield call(STACK, OTHER_STACK, **options).gives(
            (STACK.astype("u8") * OTHER_STACK).sum(axis)
        )
    for dtype in INTEGERS:
        a, b, exact_a, exact_b = corners(dtype)
        yield call(a, b).gives(low_bits(exact_a @ exact_b, dtype))
        yield call(a, a, type="f64").gives(float(exact_a @ exact_a), relative=F64_ERROR)
    yield call(
        np.int32([-(2**31)] * 9 + [3]), np.int32([-(2**31)] * 5 + [2**31 - 1] * 5), type="f64"
    ).gives(float(5 * 2**62 + (3 - 4 * 2**31) * (2**31 - 1)))
    yield call(PLANE, PLANE, mask=MASK).gives(PLANE[MASK] @ PLANE[MASK], relative=F64_ERROR)
    for a, b in ((WAVE, WAVE[::-1]), (PLANE, WAVE), (WAVE, PLANE)):
        yield call(a, b).gives(a.ravel() @ b.ravel(), relative=F64_ERROR)
    yield call(STACK, [1, -2, 3], axis=-1).gives(STACK @ np.array([1, -2, 3]))


@covers("var", "std", "mean_std")
def spread(name):
    def peer(x, axis=None, ddof=0):
        x = x.astype(np.result_type(x, float))
        deviation = (np.var if name == "var" else np.std)(x, axis, ddof=ddof)
        return (np.mean(x, axis), deviation) if name == "mean_std" else deviation

    for options, axis in EXTENTS:
        yield call(STACK, ddof=1, **options).gives(peer(STACK, axis, 1), relative=F64_ERROR)
        # The mean square less the squared mean would keep half of the digits.
        offset = (STACK / 256 + 30_000).astype("f4")
        yield call(offset, **options).gives(peer(offset, axis), relative=F64_ERROR)
    for outlier in (0, 250, 499):
        x = noise("f4", 500)
        x[outlier] = 1e12
        yield call(x).gives(peer(x), relative=1e-14)
    for dtype in INTEGERS[::2]:
        yield call(corners(dtype)[0]).gives(peer(corners(dtype)[0]), relative=F64_ERROR)
    yield call(PLANE, mask=MASK, ddof=2).gives(peer(PLANE[MASK], ddof=2), relative=F64_ERROR)
    yield call(WAVE).gives(peer(WAVE), relative=F64_ERROR)
    for x in (np.float32([1, np.inf, 2]), np.float32([1e-45, 3e-45]), np.full(99, 0.1, "f4")):
        yield call(x).gives(peer(x), relative=F64_ERROR)
    if name != "mean_std":
        yield call(np.uint8([1, 2]), ddof=3).gives(np.inf)
        yield call(np.uint8([1]), ddof=1).gives(np.nan)


@covers("any", "all")
def quantifier(name):
    peer = getattr(np, name)
    flags = (253 if name == "any" else 1) < STACK
    for options, axis in EXTENTS:
        yield call(flags, **options).gives(peer(flags, axis))
    for x in ([], [0, -0.0], [np.nan, 5e-324], [0, 1j]):
        yield call(np.array(x)).gives(peer(x))
    for mask in (MASK, ~MASK, MASK & False):
        yield call(PLANE * MASK, mask=mask).gives(peer(PLANE * MASK, where=mask))


@covers("count_in_range")
def count_in_range(_):
    low, high = [0, 100, 200], [255, 100, 100]
    for options, axis in EXTENTS:
        inside = np.clip(STACK, low, None) <= np.minimum(STACK, high)
        yield call(STACK, low, high, **options).gives(inside.sum(axis))
    yield call(STACK, -5, 99.5).gives(np.sum(STACK < 100))
    yield call(STACK, OTHER_STACK, 300).gives(np.sum(OTHER_STACK <= STACK))
    yield call(PLANE, -50, 25, mask=MASK).gives(
        np.int64(np.count_nonzero(cv2.inRange(PLANE[MASK], -50, 25)))
    )
    yield call(np.float32([np.nan, np.inf, 0]), -np.inf, np.inf).gives(np.int64(2))
    yield call(np.uint64([2**64 - 1, 2**64 - 2]), -1, 2**64 - 2).gives(np.int64(1))


@covers("count_zero_crossings")
def count_zero_crossings(_):
    signs = np.sign(noise("i1", 41, 53) // 64)
    for x in (signs * np.int16(32767), signs * 5e-324):
        for options, along in (({}, 1), ({"axis": 0}, 0)):
            axis = options.get("axis")
            steps = np.abs(np.diff(signs, axis=along))
            yield call(x, **options).gives(np.sum(steps == 2, axis))
            yield call(x, "halves", **options).gives(np.sum(steps, axis) / 2)
            yield call(x, "negative", **options).gives(np.diff(signs < 0, axis=along).sum(axis))
    pairs = MASK[:, 1:] & MASK[:, :-1]
    yield call(PLANE, mask=MASK).gives(np.sum(np.diff(PLANE < 0) & pairs))
    yield call(np.zeros(0)).gives(np.int64(0))


@covers("min_abs", "max_abs", "min_abs_with_index", "max_abs_with_index")
def magnitude(name):
    def peer(sizes, axis=None):
        value = getattr(np, name[:3])(sizes, axis)
        return (value, getattr(np, f"arg{name[:3]}")(sizes, axis)) if "index" in name else value

    for dtype in INTEGERS:
        x = corners(dtype)[0][::-1]
        yield call(x).gives(peer(np.abs(x).astype(f"u{dtype[1]}")))
    yield call(PLANE, axis=0).gives(peer(np.abs(PLANE), 0))
    yield call(WAVE, axis=1).gives(peer(np.abs(WAVE), 1), relative=F64_ERROR)
    gap = np.float16([-np.inf, np.nan, 0])
    yield call(gap).gives(peer(np.abs(gap)))


@covers("minmax_with_index")
def minmax_with_index(_):
    def peer(x, axis=None):
        return x.min(axis), x.argmin(axis), x.max(axis), x.argmax(axis)

    yield call(STACK, per="channel").gives(peer(STACK.reshape(-1, 3), 0))
    for dtype in INTEGERS:
        x = corners(dtype)[1]
        limits = np.iinfo(dtype)
        least, most, none = x.dtype.type(limits.min), x.dtype.type(limits.max), np.int64(-1)
        yield call(x).gives(peer(x))
        yield call(x, mask=x != x).gives((most, none, least, none))
        for only, at in ((least, x.argmin()), (most, x.argmax())):
            yield call(x, mask=x == only).gives((only, at, only, at))
    # The lengths beside the last position that fits beneath a byte in 32 bits.
    for length in (2**24, 2**24 + 1):
        x = np.zeros(length, "u1")
        x[-1] = 255
        yield call(x).gives(peer(x))
        yield call(x, mask=x).gives((x[-1], np.int64(length - 1)) * 2)


@covers("max_error", "mean_error", "max_relative_error", "mean_relative_error", "mse")
def error(name):
    def peer(a, b, axis=None):
        errors = np.abs(a - b)
        if "relative" in name:
            errors = errors / np.where(errors == 0, 1, np.maximum(np.abs(a), np.abs(b)))
        errors = errors.astype(float) ** (2 if name == "mse" else 1)
        return errors.max(axis) if "max" in name else errors.mean(axis)

    narrow_error = 2**-24 if "relative" in name else F64_ERROR
    for options, axis in EXTENTS:
        expected = peer(STACK.astype(float), OTHER_STACK, axis)
        yield call(STACK, OTHER_STACK, **options).gives(expected, relative=narrow_error)
    for dtype in INTEGERS:
        a, b, exact_a, exact_b = corners(dtype)
        relative = narrow_error if a.itemsize <= 2 else F64_ERROR
        yield call(a, b).gives(peer(exact_a, exact_b), relative=relative)
    for a in (PLANE, WAVE, WAVE.astype("c8"), WAVE * 1e-200):
        expected = peer(a.astype(complex)[MASK], a.astype(complex)[::-1][MASK])
        yield call(a, a[::-1], mask=MASK).gives(expected, relative=F64_ERROR)
    for a in ([3e38, 1e-45, 0], [np.nan, 1, 0], [np.inf, 1, 0]):
        a = np.float32(a)
        yield call(a, -a).gives(peer(a.astype(float), -a), relative=F64_ERROR)


@covers("psnr")
def psnr(_):
    for dtype in ("u1", "u2", "i2"):
        a, b = noise(dtype, 41, 53), noise(dtype, 41, 53, seed=1)
        exact = cv2.PSNR(a.astype(float), b.astype(float), 256**a.itemsize - 1)
        yield call(a, b).gives(exact, relative=F64_ERROR)
    yield call(STACK, OTHER_STACK).gives(
        cv2.PSNR(STACK.ravel(), OTHER_STACK.ravel()), relative=F64_ERROR
    )
    peaks = [1, 200, 1023]
    a, b = STACK.astype(float), OTHER_STACK.astype(float)
    each = [cv2.PSNR(a[..., i], b[..., i], peak) for i, peak in enumerate(peaks)]
    yield call(a, b, peaks, per="channel").gives(each, relative=F64_ERROR)
    yield call(a, b, np.float32(1)).gives(cv2.PSNR(a.ravel(), b.ravel(), 1), relative=F64_ERROR)
    yield call(PLANE, PLANE).gives(np.inf)


@covers("quality_index")
def quality_index(_):
    for dtype in ("u1", "i2", "f4", "f8"):
        a = np.abs(noise(dtype, 41, 41) // 2)
        b = a // 2 + np.abs(noise(dtype, 41, 41, seed=1) // 4)
        means = np.mean([a, b], (1, 2), float)
        spreads = np.cov(a.ravel(), b.ravel(), dtype=float)
        expected = 4 * spreads[0, 1] * means.prod() / (spreads.trace() * (means @ means))
        yield call(a, b).gives(expected, relative=F64_ERROR)
    yield call(STACK, STACK, per="image").gives(np.ones(3), relative=F64_ERROR)
    yield call(np.full(99, 2, "f4"), np.full(99, 4, "f4")).gives(0.8)
    yield call(np.zeros(99, "u1"), np.zeros(99, "u1")).gives(1.0)
