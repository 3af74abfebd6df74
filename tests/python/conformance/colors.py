import cv2
import numpy as np
from machine import noise

from . import call, covers, saturated

PHOTO = noise("u1", 29, 43, 3)
SEPIA = np.array([[0.375, 0.75, 0.1875, 8], [0.3125, 0.6875, 0.125, -3.5], [-0.25, 0.5, 1.5, 0]])


@covers("gray")
def weighted_gray(_):
    weights = [0.25, 0.625, 0.125]
    exact = PHOTO @ weights
    yield call(PHOTO, weights=weights).gives(saturated(exact, "u1"))
    yield call(PHOTO[..., ::-1], "bgr", weights, "away").gives(np.floor(exact + 0.5).astype("u1"))
    x, weights = noise("i2", 9, 31, 4), np.array([1, -0.5, 0.25, 0.75], "f4")
    yield call(x, weights=weights, rounding="zero").gives(saturated(np.trunc(x @ weights), "i2"))


@covers("from_gray")
def from_gray(_):
    yield call(PHOTO[..., 0]).gives(cv2.cvtColor(PHOTO[..., 0], cv2.COLOR_GRAY2RGB))
    yield call(PHOTO[..., :2]).gives(PHOTO[..., [0, 0, 0, 1]])


@covers("color_norm")
def color_norm(_):
    x = noise("i2", 9, 31, 3)
    x[0, 0] = -32768
    for norm, order in (("l2", 2), ("l1", 1), ("linf", np.inf)):
        yield call(PHOTO, norm).gives(saturated(np.linalg.norm(PHOTO, order, -1), "u1"))
        yield call(x, norm).gives(saturated(np.linalg.norm(x, order, -1), "i2"), norm == "l2")
        y = np.array([[[np.nan, 1, 2], [3, -np.inf, 0], [-3, 4, 12]]], "f4")
        yield call(y, norm).gives(np.linalg.norm(y, order, -1))
    mean = (PHOTO.sum(-1) // 3).astype("u1")
    yield call(PHOTO, "l1", average=True, rounding="zero").gives(mean)


@covers("color_twist")
def color_twist(_):
    exact = cv2.transform(PHOTO.astype(float), SEPIA)
    yield call(PHOTO, SEPIA.tolist()).gives(saturated(exact, "u1"))
    yield call(PHOTO, SEPIA, rounding="zero").gives(saturated(np.trunc(exact), "u1"))
    yield call(PHOTO, SEPIA[:, :3], SEPIA[:, 3].tolist()).gives(saturated(exact, "u1"))
    x = noise("i2", 9, 31, 4)
    colors = saturated(cv2.transform(x[..., :3].astype(float), SEPIA), "i2")
    yield call(x, SEPIA.ravel().tolist()).gives(np.dstack([colors, x[..., 3]]))
    x, matrix = noise("f8", 9, 31, 4), noise("f8", 4, 5)
    yield call(x, matrix).gives(cv2.transform(x, matrix), 1e-11)
    x = np.array([[-(2**31), 2**31 - 1, 2**24 + 1]], "i4")
    yield call(x, [[-1, 2]]).gives(saturated(2.0 - x, "i4"))


@covers("demosaic")
def demosaic(_):
    for pattern in ("rggb", "grbg", "gbrg", "bggr"):
        code = getattr(cv2, f"COLOR_Bayer{pattern.upper()}2RGB")
        for raw in (noise("u1", 15, 37), noise("u2", 2, 6)):
            # OpenCV repeats its results at the edge, so it is given the mirrored mosaic.
            expected = cv2.cvtColor(np.pad(raw, 2, "reflect"), code)[2:-2, 2:-2]
            yield call(raw, pattern).gives(expected)
    # Grey stripes: the adaptive green follows them, and the bilinear one does not.
    stripes = np.tile(np.array([0, 0, 255, 255], "u1"), (8, 5))
    for raw in (stripes, stripes.T):
        expected = cv2.cvtColor(np.pad(raw, 2, "reflect"), cv2.COLOR_BayerRGGB2BGR)[2:-2, 2:-2]
        expected[..., 1] = raw
        yield call(raw, "rggb", "adaptive", "bgr").gives(expected)
    for dtype in ("i1", "u4", "i4", "u8", "i8"):
        for level in (np.iinfo(dtype).min, np.iinfo(dtype).max):
            raw = np.full((3, 5), level, dtype)
            yield call(raw, "gbrg", "adaptive").gives(np.full((3, 5, 3), level, dtype))


def encoded(x, curve):
    if curve == "srgb":
        return np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)
    return np.where(x < 0.018, 4.5 * x, 1.099 * x**0.45 - 0.099)


def decoded(x, curve):
    if curve == "srgb":
        return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)
    return np.where(x < 0.081, x / 4.5, ((x + 0.099) / 1.099) ** (1 / 0.45))


@covers("gamma_encode", "gamma_decode")
def gamma(name):
    function = encoded if name == "gamma_encode" else decoded
    levels = np.arange(256, dtype="u1").reshape(4, 16, 4)
    for curve in ("srgb", "bt709"):
        exact = np.round(255 * function(levels / 255, curve), 9)
        yield call(levels, curve).gives(np.floor(exact + 0.5).astype("u1"))
        expected = np.dstack([exact[..., :3].astype("u1"), levels[..., 3]])
        yield call(levels, curve, keep_alpha=True, truncate=True).gives(expected)
        for dtype in ("u2", "i2", "u4"):
            white = np.iinfo(dtype).max
            x = np.linspace(np.iinfo(dtype).min, white, 65536).astype(dtype)
            exact = white * function(x / white, curve)
            yield call(x, curve).gives(saturated(exact, dtype), 1)
        ends = [0, 1, -0.5, 1e-42, 7.5, np.inf, -np.inf, np.nan]
        for dtype, error in (("f2", 1e-3), ("f4", 2e-6), ("f8", 4e-15)):
            x = np.append(np.linspace(0, 1, 998), ends).astype(dtype)
            exact = function(x.astype(float), curve).astype(dtype)
            yield call(x, curve).gives(exact, np.finfo(dtype).smallest_subnormal, error)
