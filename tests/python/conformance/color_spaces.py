import colorsys

import cv2
import numpy as np
from machine import noise
from PIL import Image

from . import call, covers, saturated


def lattice(dtype):
    """Every combination of the extremes and the levels beside them, then random colours."""
    white = np.iinfo(dtype).max
    levels = [0, 1, white // 2, white // 2 + 1, white - 1, white]
    corners = np.stack(np.meshgrid(levels, levels, levels), -1).reshape(6, 36, 3)
    return np.vstack([corners.astype(dtype), noise(dtype, 40, 36, 3)])


BYTES, WORDS = lattice("u1"), lattice("u2")
FLOATS = (BYTES / 255).astype("f4")
INKS = np.dstack([BYTES, BYTES[::-1, :, 0]])
SPACES = {"analog_yuv": "YUV", "xyz": "XYZ", "hsv": "HSV", "hls": "HLS", "lab": "Lab", "luv": "Luv"}


def opencv(x, source, target):
    return cv2.cvtColor(x, getattr(cv2, f"COLOR_{source}2{target}"))


def both_ways(*spaces):
    return covers(*(f"{way}_{space}" for space in spaces for way in ("to", "from")))


def against_opencv(name, rgb, error, side="RGB", **options):
    way, space = name.split("_", 1)
    there = opencv(rgb, side, SPACES[space])
    if way == "to":
        return call(rgb, **options).gives(there, error)
    return call(there, **options).gives(opencv(there, SPACES[space], side), error)


@both_ways("analog_yuv", "xyz")
def linear_spaces(name):
    yield against_opencv(name, BYTES, 1)
    yield against_opencv(name, BYTES, 1, "BGR", order="bgr")
    # OpenCV's way back from YUV has three decimal places, and its integer weights 12 or 14 bits.
    yield against_opencv(name, FLOATS, 3e-4 if name == "from_analog_yuv" else 3e-6)
    yield against_opencv(name, WORDS, 20)


@both_ways("ycbcr")
def ycbcr(name):
    if name == "to_ycbcr":
        expected = opencv(BYTES, "RGB", "YCrCb")[..., [0, 2, 1]]
        yield call(INKS, "bt601", "full").gives(np.dstack([expected, INKS[..., 3]]), 1)
    else:
        expected = opencv(BYTES[..., [0, 2, 1]].copy(), "YCrCb", "BGR")
        yield call(BYTES, "bt601", "full", "bgr").gives(expected, 1)
    # BT.709's colour bars: white, yellow, red and black.
    rgb = np.array([[[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]]], "u1") * 255
    bars = np.array([[[235, 128, 128], [219, 16, 138], [63, 102, 240], [16, 128, 128]]], "u1")
    given, expected, error = (rgb, bars, 0) if name == "to_ycbcr" else (bars, rgb, 1)
    yield call(given, "bt709", "limited").gives(expected, error)


@both_ways("ycc")
def ycc(name):
    luma = BYTES @ [0.299, 0.587, 0.114]
    chroma = (BYTES[..., [2, 0]] - luma[..., None]) / 255 * [111.4, 135.64] + [156, 137]
    exact = np.dstack([luma / 1.402, chroma])
    if name == "to_ycc":
        yield call(BYTES).gives(saturated(exact, "u1"), 1)
    else:
        yield call(exact / 255 - np.array([0, 156, 137]) / 255 / 256).gives(BYTES / 255, 1e-14)


@covers("to_hsv", "to_hls")
def to_hue(name):
    function = getattr(colorsys, f"rgb_{name}")
    exact = np.apply_along_axis(lambda rgb: function(*rgb), -1, BYTES / 255)
    yield call(BYTES / 255, turn=1).gives(exact, 1e-13)
    # OpenCV adds an epsilon to its divisors.
    yield against_opencv(name, FLOATS, 0.01)
    levels = np.round(exact * 255, 6)
    yield call(BYTES, turn=255, truncate=True).gives(levels.astype("u1"))
    levels = np.rint(np.round(exact * [180, 255, 255], 6))
    levels[..., 0] %= 180
    yield call(BYTES[..., ::-1], "bgr").gives(levels.astype("u1"))


@covers("from_hsv", "from_hls")
def from_hue(name):
    yield against_opencv(name, BYTES, 1)
    yield against_opencv(name, FLOATS, 2e-6, "BGR", order="bgr")
    function = getattr(colorsys, f"{name[5:]}_to_rgb")
    exact = np.apply_along_axis(lambda x: function(*x), -1, WORDS / [65536, 65535, 65535])
    yield call(WORDS).gives(saturated(exact * 65535, "u2"), 1)
    beyond = np.array([[[-120, 0.5, 0.5], [600, 0.5, 0.5]]])
    yield call(beyond).gives(np.tile(function(2 / 3, 0.5, 0.5), (1, 2, 1)), 1e-14)


@both_ways("lab", "luv")
def cie(name):
    way, space = name.split("_")
    least, span = ([0, -128, -128], [100, 255, 255]), ([0, -134, -140], [100, 354, 262])
    least, span = least if space == "lab" else span
    # OpenCV interpolates in tables unless the light is linear.
    light = np.where(FLOATS <= 0.04045, FLOATS / 12.92, ((FLOATS + 0.055) / 1.055) ** 2.4)
    exact = opencv(light, "LRGB", SPACES[space])
    levels = saturated((exact - least) / span * 255, "u1")
    if way == "to":
        yield call(FLOATS).gives(exact, 0.03)
        yield call(light[..., ::-1], "bgr", linear=True).gives(exact, 0.03)
        yield call(BYTES).gives(levels, 1)
        grey = np.array([[[0] * 3, [255] * 3]], "u1")
        ends = (np.array([[[0, 0, 0], [100, 0, 0]]]) - least) / span * 255
        yield call(grey, linear=True, pure_root=True, truncate=True).gives(ends.astype("u1"))
    else:
        yield call(exact).gives(FLOATS, 1e-3)
        yield call(exact, linear=True).gives(light, 1e-4)
        back = opencv((levels / 255 * span + least).astype("f4"), SPACES[space], "RGB")
        yield call(levels).gives(saturated(back * 255, "u1"), 1)


@both_ways("cmyk")
def cmyk(name):
    if name == "from_cmyk":
        image = Image.frombytes("CMYK", INKS.shape[1::-1], INKS.tobytes())
        yield call(INKS).gives(np.asarray(image.convert("RGB")))
        light = (255 - INKS.astype(int))[..., ::-1]
        yield call(INKS, "bgr", True).gives((light[..., 1:] * light[..., :1] // 255).astype("u1"))
    else:
        top = BYTES.max(-1, keepdims=True).astype(float)
        inks = np.dstack([255 * (top - BYTES) / np.maximum(top, 1), 255 - top])
        yield call(BYTES).gives(saturated(inks, "u1"))


@both_ways("ycck")
def ycck(name):
    def pillow(x, source, target):
        return np.asarray(Image.frombytes(source, x.shape[1::-1], x.tobytes()).convert(target))

    if name == "to_ycck":
        expected = pillow(255 - BYTES, "RGB", "YCbCr")
    else:
        expected = 255 - pillow(BYTES, "YCbCr", "RGB")
    yield call(INKS).gives(np.dstack([expected, INKS[..., 3]]), 1)
