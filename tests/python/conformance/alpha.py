import numpy as np
from machine import noise
from PIL import Image

from . import call, covers, saturated

TOP, BOTTOM = (noise("u1", 31, 45, 4, seed=seed) for seed in (1, 2))
TOP[0, :, 3], TOP[1, :, 3], BOTTOM[:3, :9, 3] = 0, 255, 255
EVERY_PAIR = np.dstack(np.meshgrid(*[np.arange(256, dtype="u1")] * 2))
# The shares of the source and the backdrop in the Compositing and Blending standard of the W3C.
SHARES = {
    "over": lambda a, b: (1, 1 - a),
    "in": lambda a, b: (b, 0),
    "out": lambda a, b: (1 - b, 0),
    "atop": lambda a, b: (b, 1 - a),
    "xor": lambda a, b: (1 - b, 1 - a),
    "plus": lambda a, b: (1, 1),
    "backdrop_over": lambda a, b: (1 - b, 1),
    "backdrop_atop": lambda a, b: (1 - b, a),
}


@covers("composite")
def composite(_):
    # Pillow keeps the backdrop's colours where both are clear, and rounds its weights.
    backdrop = BOTTOM | np.array([0, 0, 0, 1], "u1")
    pillow = Image.alpha_composite(Image.fromarray(backdrop), Image.fromarray(TOP))
    yield call(TOP, backdrop).gives(np.asarray(pillow), absolute=1)
    top, bottom = TOP[..., :3], BOTTOM[..., :3]
    pasted = Image.composite(*map(Image.fromarray, (top, bottom, TOP[..., 3])))
    yield call(TOP, bottom).gives(np.asarray(pasted))
    yield call(top, bottom, alpha=TOP[..., 3]).gives(np.asarray(pasted))
    for mode, shares in SHARES.items():
        first, second = shares(TOP[..., 3:] / 255, BOTTOM[..., 3:] / 255)
        exact = first * TOP.astype(float) + second * BOTTOM.astype(float)
        yield call(TOP, BOTTOM, mode, "all").gives(saturated(exact, "u1"))
    limits = np.array([[[0, 0], [2**32 - 1, 2**32 - 1], [2**32 - 2, 2**32 - 1]]], "u4")
    yield call(limits, limits[:, ::-1]).gives(limits[:, [2, 1, 2]])
    bright = np.array([[[np.inf, 1], [np.nan, 0.5], [1e-45, 1], [7, 0]]], "f4")
    yield call(bright, [3, 0]).gives(
        np.array([[[np.inf, 1], [np.nan, 0.5], [1e-45, 1], [0, 0]]], "f4")
    )


@covers("premultiply")
def premultiply(_):
    yield call(EVERY_PAIR).gives(np.asarray(Image.fromarray(EVERY_PAIR).convert("La")))
    levels = np.arange(65536, dtype="u2").reshape(256, 256)
    for alpha in (0, 1, 32767, 32768, 65534, 65535):
        yield call(levels, alpha).gives(saturated(levels * float(alpha) / 65535, "u2"))


@covers("unpremultiply")
def unpremultiply(_):
    color, alpha = np.moveaxis(EVERY_PAIR.astype(float), -1, 0)
    exact = np.dstack([np.where(alpha, color * 255 / alpha, 0), alpha])
    yield call(EVERY_PAIR).gives(saturated(exact, "u1"))
    faint = np.array([[[1e-45, 1e-45], [1, 0], [np.inf, 0.5], [1, np.nan]]], "f4")
    yield call(faint).gives(np.array([[[1, 1e-45], [0, 0], [np.inf, 0.5], [np.nan] * 2]], "f4"))


@covers("color_key")
def color_key(_):
    image, key = TOP // 128, [1, 0, 1, 1]
    yield call(image, key, BOTTOM).gives(
        np.where((image == key).all(-1, keepdims=True), BOTTOM, image)
    )
    near = (abs(TOP.astype(int) - 200) <= 90).all(-1, keepdims=True)
    yield call(TOP, 200, 0, tolerance=90, foreground=BOTTOM).gives(np.where(near, 0, BOTTOM))
