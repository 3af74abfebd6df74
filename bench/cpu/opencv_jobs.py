"""Each job as OpenCV calls, in every way that might be the fastest.

A sequence takes one set of inputs, for their shapes, and allocates its intermediates. It gives a
function that takes a set of inputs, allocates their outputs and gives the call to time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

Array = Any  # OpenCV's stubs accept too few of NumPy's types
Call = Callable[[], object]
Bind = Callable[..., Call]
ToFloat = Callable[[Array, int, Array], object]

MEANS = (123.675, 116.28, 103.53)
DEVIATIONS = (58.395, 57.12, 57.375)
LEVELS = [
    ((np.arange(256) - m) / d).astype(np.float32) for m, d in zip(MEANS, DEVIATIONS, strict=True)
]
SHARPEN = np.array([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]], np.float32) / 8
EDGE = cv2.BORDER_REPLICATE


def planes(like: Array, count: int, element: type = np.uint8) -> list[Array]:
    return [np.empty(like.shape[:2], element) for _ in range(count)]


def thumbnail(_: Array) -> Bind:
    """OpenCV's only Lanczos filter has 8 taps, where the job's has 6."""
    small: Array = np.empty((675, 1200, 3), np.uint8)
    gray, floor = planes(small, 2)
    floor.fill(128)

    def run(photo: Array, out: Array) -> None:
        cv2.resize(photo, (1200, 675), small, interpolation=cv2.INTER_LANCZOS4)
        cv2.cvtColor(small, cv2.COLOR_RGB2GRAY, gray)
        cv2.max(gray, floor, gray)
        cv2.filter2D(gray, -1, SHARPEN, out, borderType=EDGE)

    return lambda photo: partial(run, photo, np.empty_like(gray))


def by_table(plane: Array, channel: int, out: Array) -> None:
    cv2.LUT(plane, LEVELS[channel], out)


def by_scaling(plane: Array, channel: int, out: Array) -> None:
    """Python cannot call Mat::convertTo. This does, for a plane that holds both 0 and 255."""
    low, high = float(LEVELS[channel][0]), float(LEVELS[channel][255])
    cv2.normalize(plane, out, low, high, cv2.NORM_MINMAX, cv2.CV_32F)


def to_planar_floats(to_float: ToFloat, image: Array, parts: list[Array], out: Array) -> None:
    cv2.split(image, parts)
    for channel, plane in enumerate(parts):
        to_float(plane, channel, out[channel])


def normalise(to_float: ToFloat, like: Array) -> Bind:
    parts = planes(like, 3)
    shape = (3, *like.shape[:2])
    return lambda photo: partial(
        to_planar_floats, to_float, photo, parts, np.empty(shape, np.float32)
    )


def letterbox(to_float: ToFloat, luma: Array, _: Array) -> Bind:
    """OpenCV has only BT.601's matrix. The padding is written once, outside the timing."""
    frame: Array = np.empty((*luma.shape[1:3], 3), np.uint8)
    boxed: Array = np.full((608, 608, 3), 114, np.uint8)
    parts = planes(boxed, 3)

    def run(y: Array, uv: Array, out: Array) -> None:
        for i in range(len(y)):
            cv2.cvtColorTwoPlane(y[i], uv[i], cv2.COLOR_YUV2RGB_NV12, frame)
            cv2.resize(frame, (608, 342), boxed[133:475], interpolation=cv2.INTER_LINEAR)
            to_planar_floats(to_float, boxed, parts, out[i])

    return lambda y, uv: partial(run, y, uv, np.empty((len(y), 3, 608, 608), np.float32))


def edges(in_one_call: bool, like: Array) -> Bind:
    """Saturating the magnitude to 8 bits leaves the comparison with 100 as it is."""
    gray, soft = planes(like, 2)
    dx, dy = planes(like, 2, np.int16)

    def run(photo: Array, out: Array) -> None:
        cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY, gray)
        cv2.GaussianBlur(gray, (5, 5), 0, soft, borderType=EDGE)
        if in_one_call:
            cv2.spatialGradient(soft, dx, dy, 3, EDGE)
        else:
            cv2.Sobel(soft, cv2.CV_16S, 1, 0, dx, borderType=EDGE)
            cv2.Sobel(soft, cv2.CV_16S, 0, 1, dy, borderType=EDGE)
        cv2.convertScaleAbs(dx, gray)
        cv2.convertScaleAbs(dy, soft)
        cv2.add(gray, soft, gray)
        cv2.threshold(gray, 100, 1, cv2.THRESH_BINARY, out)

    return lambda photo: partial(run, photo, np.empty_like(gray))


def half(in_f32: bool, like: Array, *constants: Array) -> Bind:
    """In f32 it rounds once, where the job rounds after each step."""
    a, b, c, d = (np.append(constant, 1).astype(np.float64) for constant in constants)
    wide: Array = np.empty(like.shape, np.float32)

    def run(image: Array, out: Array) -> None:
        between = wide if in_f32 else out
        cv2.add(image, a, between, dtype=cv2.CV_32F if in_f32 else -1)
        cv2.multiply(between, b, between)
        cv2.subtract(between, c, between)
        cv2.divide(between, d, out, dtype=cv2.CV_16F)

    return lambda image, *_: partial(run, image, np.empty_like(image))


def norms(*_: Array) -> Bind:
    def run(test: Array, reference: Array, region: Array) -> None:
        for norm in (cv2.NORM_INF, cv2.NORM_L1, cv2.NORM_L2):
            cv2.norm(test, reference, norm | cv2.NORM_RELATIVE, region)

    return lambda *inputs: partial(run, *inputs)


def extremes_of_planes(like: Array) -> Bind:
    parts = planes(like, 3)

    def run(photo: Array) -> None:
        cv2.split(photo, parts)
        for plane in parts:
            cv2.minMaxLoc(plane)
            cv2.mean(plane)

    return lambda photo: partial(run, photo)


def extremes_of_columns(_: Array) -> Bind:
    def run(photo: Array) -> None:
        for kind in (cv2.REDUCE_MIN, cv2.REDUCE_MAX):
            cv2.reduce(cv2.reduce(photo, 0, kind), 1, kind)
        cv2.mean(photo)

    return lambda photo: partial(run, photo)


def defects(like: Array, _: Array) -> Bind:
    different, eroded = planes(like, 2)
    square: Array = np.ones((3, 3), np.uint8)

    def run(part: Array, golden: Array, out: Array) -> None:
        cv2.absdiff(part, golden, different)
        cv2.threshold(different, 40, 1, cv2.THRESH_BINARY, different)
        cv2.erode(different, square, eroded)
        cv2.dilate(eroded, square, out)
        cv2.countNonZero(out)

    return lambda part, golden: partial(run, part, golden, np.empty_like(part))


def signal(like: Array) -> Bind:
    between: Array = np.empty_like(like).reshape(-1, 8192)
    offset: Array = np.array([0.3, 0, 0, 0])

    def run(samples: Array) -> None:
        cv2.addWeighted(samples, 1.5, samples, 0, 0, between)
        cv2.absdiff(between, offset, between)
        cv2.sqrt(between, between)
        cv2.sumElems(between)

    return lambda samples: partial(run, samples.reshape(between.shape))


def camera(like: Array) -> Bind:
    """OpenCV takes each block's first pixel for its chroma, where the job takes the mean."""
    colors: Array = np.empty((*like.shape, 3), np.uint8)
    twisted = np.empty_like(colors)
    twist = np.array([[1.5, -0.3, -0.2], [-0.2, 1.4, -0.2], [0, -0.4, 1.4]], np.float32)
    x = np.arange(256) / 255
    gamma = np.rint(255 * np.where(x < 0.018, 4.5 * x, 1.099 * x**0.45 - 0.099)).astype(np.uint8)

    def run(raw: Array, out: Array) -> None:
        cv2.cvtColor(raw, cv2.COLOR_BayerRGGB2RGB, colors)
        cv2.transform(colors, twist, twisted)
        cv2.LUT(twisted, gamma, colors)
        cv2.cvtColor(colors, cv2.COLOR_RGB2YUV_I420, out)

    return lambda raw: partial(run, raw, np.empty((len(raw) * 3 // 2, raw.shape[1]), np.uint8))


SEQUENCES: dict[str, dict[str, Callable[..., Bind]]] = {
    "thumbnail": {"plain": thumbnail},
    "normalise": {"table": partial(normalise, by_table), "scale": partial(normalise, by_scaling)},
    "letterbox": {"table": partial(letterbox, by_table), "scale": partial(letterbox, by_scaling)},
    "edges": {"spatialGradient": partial(edges, True), "Sobel": partial(edges, False)},
    "half": {"f16": partial(half, False), "f32": partial(half, True)},
    "norms": {"plain": norms},
    "extremes": {"planes": extremes_of_planes, "columns": extremes_of_columns},
    "defects": {"plain": defects},
    "signal": {"plain": signal},
    "camera": {"plain": camera},
}
