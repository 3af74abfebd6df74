import cv2
import numpy as np
from machine import noise
from PIL import Image
from scipy import ndimage

from . import call, covers, saturated

PHOTO = noise("u1", 29, 43, 3)
PLANE = noise("f4", 29, 43)
SCIPY_MODES = {
    "replicate": "nearest",
    "constant": "constant",
    "reflect": "reflect",
    "mirror": "mirror",
    "wrap": "wrap",
}
# A few roundings of f32, on PLANE's values of up to 100.
F32_ERROR = 1e-4


@covers("gray")
def gray(_):
    yield call(PHOTO).gives(cv2.cvtColor(PHOTO, cv2.COLOR_RGB2GRAY))
    yield call(PHOTO, order="bgr").gives(cv2.cvtColor(PHOTO, cv2.COLOR_BGR2GRAY))
    x = noise("f4", 9, 31, 4)
    yield call(x).gives(cv2.cvtColor(x, cv2.COLOR_RGBA2GRAY), F32_ERROR)


@covers("box")
def box(_):
    for border, mode in SCIPY_MODES.items():
        sums = ndimage.correlate(PHOTO.astype(float), np.ones((5, 5, 1)), mode=mode)
        yield call(PHOTO, 5, border=border).gives(saturated(sums / 25, "u1"))
    yield call(PLANE, 7).gives(cv2.blur(PLANE, (7, 7), borderType=cv2.BORDER_REPLICATE), F32_ERROR)
    yield call(PLANE[0], 9).gives(ndimage.uniform_filter1d(PLANE[0], 9, mode="nearest"), F32_ERROR)


@covers("gaussian")
def gaussian(_):
    for size in (5, 3, 7):
        exact = cv2.GaussianBlur(PHOTO.astype(float), (size, size), 0)
        yield call(PHOTO, size, border="mirror").gives(saturated(exact, "u1"))
    yield call(PLANE, 15, border="mirror").gives(cv2.GaussianBlur(PLANE, (15, 15), 0), F32_ERROR)
    expected = ndimage.gaussian_filter(PLANE, 1.7, mode="nearest", radius=5)
    yield call(PLANE, 11, sigma=1.7).gives(expected, F32_ERROR)


@covers("sharpen")
def sharpen(_):
    weights = np.array([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]]) / 8
    exact = ndimage.correlate(PHOTO.astype(float), weights[..., None], mode="nearest")
    yield call(PHOTO).gives(saturated(exact, "u1"))
    expected = ndimage.correlate(PLANE, weights, mode="constant", cval=3)
    yield call(PLANE, value=3).gives(expected, F32_ERROR)


@covers("gradient_magnitude")
def gradient_magnitude(_):
    x = PHOTO[..., 0]
    exact = x.astype(float)
    slopes = {
        "sobel": [ndimage.sobel(exact, axis, mode="mirror") for axis in (0, 1)],
        "prewitt": [ndimage.prewitt(exact, axis, mode="mirror") for axis in (0, 1)],
        "scharr": [cv2.Scharr(exact, -1, *orders) for orders in ((0, 1), (1, 0))],
    }
    for kernel, both in slopes.items():
        for norm, order in (("l1", 1), ("l2", 2), ("linf", np.inf)):
            expected = saturated(np.linalg.norm(both, order, axis=0), "i2")
            yield call(x, kernel, norm, border="mirror").gives(expected)


@covers("erode", "dilate")
def morphology(name):
    yield call(PHOTO, 3).gives(getattr(cv2, name)(PHOTO, np.ones((3, 3))))
    peer = ndimage.grey_erosion if name == "erode" else ndimage.grey_dilation
    for border, mode in SCIPY_MODES.items():
        yield call(PLANE, 7, border=border).gives(peer(PLANE, 7, mode=mode))


@covers("resize")
def resize(_):
    filters = {
        "linear": Image.Resampling.BILINEAR,
        "cubic": Image.Resampling.BICUBIC,
        "lanczos": Image.Resampling.LANCZOS,
    }
    for size in ((17, 12), (90, 61)):
        for name, resampling in filters.items():
            expected = np.asarray(Image.fromarray(PLANE).resize(size, resampling))
            yield call(PLANE, *size, filter=name).gives(expected, F32_ERROR)
    expected = np.asarray(Image.fromarray(PHOTO).resize((129, 87), Image.Resampling.NEAREST))
    yield call(PHOTO, 129, 87, filter="nearest").gives(expected)
    # OpenCV has 11-bit weights.
    yield call(PHOTO, 17, 12, antialias=False).gives(cv2.resize(PHOTO, (17, 12)), 1)
