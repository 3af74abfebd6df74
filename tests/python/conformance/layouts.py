import numpy as np
from machine import POINT, noise
from scipy import ndimage

import weft

from . import call, covers, saturated

IMAGE = noise("u2", 11, 23, 3)
STACK = noise("f4", 2, 7, 9, 4)


@covers("copy")
def copy(_):
    for x in (IMAGE[::-2, 3:, ::-1], STACK.T, noise(POINT, 50), noise("c8", 0, 3), noise("i8")):
        yield call(x).gives(x.copy())


@covers("full")
def full(_):
    yield call("u8", (5, 7, 3), [1, 2, 3]).gives(np.full((5, 7, 3), [1, 2, 3], "u1"))
    yield call(np.float16, 100, -0.1).gives(np.full(100, -0.1, "f2"))


@covers("arange")
def arange(_):
    for dtype in (np.int32, np.float64):
        yield call(dtype, 1001).gives(np.arange(1001, dtype=dtype))


@covers("reshape")
def reshape(_):
    yield call(IMAGE, (33, -1)).gives(IMAGE.reshape(33, -1))
    yield call(STACK[:, ::2], -1).gives(STACK[:, ::2].reshape(-1))


@covers("axes")
def axes(_):
    yield call(IMAGE, "CHW").gives(IMAGE)


@covers("crop")
def crop(_):
    yield call(IMAGE, 2, 3, 17, 5).gives(IMAGE[3:8, 2:19])
    yield call(STACK, 1, 0, 8, 6).gives(STACK[:, :6, 1:])


@covers("pad")
def pad(_):
    margins = {"top": 1, "bottom": 14, "left": 3, "right": 4}
    widths = [(1, 14), (3, 4), (0, 0)]
    modes = {"replicate": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}
    for border, mode in modes.items():
        yield call(IMAGE, **margins, border=border).gives(np.pad(IMAGE, widths, mode))
    yield call(IMAGE, **margins, value=9).gives(np.pad(IMAGE, widths, constant_values=9))


@covers("flip")
def flip(_):
    yield call(IMAGE).gives(np.fliplr(IMAGE))
    yield call(STACK, axis=(0, -1)).gives(np.flip(STACK, (0, -1)))


@covers("transpose")
def transpose(_):
    yield call(IMAGE).gives(IMAGE.swapaxes(0, 1))
    yield call(STACK, (2, 0, 3, 1)).gives(STACK.transpose(2, 0, 3, 1))


@covers("planar")
def planar(_):
    for x in (IMAGE, STACK):
        yield call(x).gives(np.moveaxis(x, -1, -3))


@covers("interleaved")
def interleaved(_):
    yield call(weft.value(IMAGE).axes("CHW")).gives(np.moveaxis(IMAGE, 0, -1))
    yield call(STACK).gives(STACK)


@covers("channel")
def channel(_):
    for x in (IMAGE, STACK):
        yield call(x, 2).gives(x[..., 2])


@covers("channels")
def channels(_):
    yield call(IMAGE, (2, 1, 0, -1), value=7).gives(np.insert(IMAGE[..., ::-1], 3, 7, axis=-1))
    yield call(IMAGE[..., 1], (0, 0, 0)).gives(IMAGE[..., [1, 1, 1]])


@covers("merge")
def merge(_):
    red, green, blue = np.moveaxis(IMAGE, -1, 0)
    yield call(blue, red, green).gives(np.dstack([blue, red, green]))
    yield call(IMAGE, 9).gives(np.insert(IMAGE, 3, 9, axis=-1))
    wide = noise("f4", 2, 7, 9, 15)
    yield call(STACK, wide).gives(np.concatenate([STACK, wide], axis=-1))


@covers("fill")
def fill(_):
    yield call(IMAGE, [1, 2, 70000]).gives(np.full_like(IMAGE, [1, 2, 65535]))
    yield call(STACK, np.inf, keep_alpha=True).gives(np.where([1, 1, 1, 0], np.inf, STACK))


@covers("rot90")
def rot90(_):
    yield call(IMAGE).gives(np.rot90(IMAGE))
    for k in range(-2, 5):
        yield call(STACK, k).gives(np.rot90(STACK, k, (1, 2)))


@covers("shift")
def shift(_):
    modes = {"replicate": "nearest", "wrap": "grid-wrap", "constant": "grid-constant"}
    for border, mode in modes.items():
        exact = ndimage.shift(IMAGE.astype(float), (-0.625, 2.25, 0), order=1, mode=mode)
        yield call(IMAGE, 2.25, -0.625, border=border).gives(saturated(exact, "u2"))
    signal = np.array([1, np.inf, np.nan, 1e-45, -3], "f4")
    yield call(signal, 7, border="wrap").gives(np.roll(signal, 7))
