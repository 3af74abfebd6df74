"""Single operations and short chains, each with the OpenCV calls that do the same work.

A function takes the inputs and then `out`: None at first, and afterwards what it gave then.
"""

from collections.abc import Callable

import cv2
import numpy as np
from cases import Case, named_parts

from cpu.opencv_jobs import EDGE, SHARPEN, Array

Function = Callable[..., Array]


def gaussian(size: int) -> Function:
    return lambda a, out: cv2.GaussianBlur(a, (size, size), 0, out, borderType=EDGE)


def box(size: int) -> Function:
    return lambda a, out: cv2.blur(a, (size, size), out, borderType=EDGE)


def erode(size: int) -> Function:
    square: Array = np.ones((size, size), np.uint8)
    return lambda a, out: cv2.erode(a, square, out)


def resize(width: int, height: int, interpolation: int) -> Function:
    return lambda a, out: cv2.resize(a, (width, height), out, interpolation=interpolation)


def convert(code: int) -> Function:
    return lambda a, out: cv2.cvtColor(a, code, out)


gray = convert(cv2.COLOR_RGB2GRAY)


def gradient(a: Array, out: Array) -> Array:
    dx, dy, magnitude = out or (None, None, None)
    dx = cv2.Sobel(a, cv2.CV_32F, 1, 0, dx, borderType=EDGE)
    dy = cv2.Sobel(a, cv2.CV_32F, 0, 1, dy, borderType=EDGE)
    return dx, dy, cv2.magnitude(dx, dy, magnitude)


def unsharp_mask(a: Array, out: Array) -> Array:
    out = gaussian(5)(a, out)
    return cv2.addWeighted(a, 2, out, -1, 0, out)


def soft_gray(a: Array, out: Array) -> Array:
    plane, soft = out or (None, None)
    plane = gray(a, plane)
    return plane, gaussian(3)(plane, soft)


def from_nv12(y: Array, uv: Array, out: Array) -> Array:
    return cv2.cvtColorTwoPlane(y, uv, cv2.COLOR_YUV2RGB_NV12, out)


def threshold(a: Array, out: Array) -> Array:
    return cv2.threshold(a, 100, 0, cv2.THRESH_TRUNC, out)[1]


def histogram(a: Array, _: Array) -> Array:
    return cv2.calcHist([a], [0], None, [256], [0, 256])


def operations(width: int, height: int) -> dict[Case, Function]:
    half, double = (width // 2, height // 2), (width * 2, height * 2)
    odd = (width * 2 // 5, height * 2 // 5)
    plain = "antialias=false"
    coding = "bt601, limited"
    listed: list[tuple[str, str, Function]] = [
        ("u8:Sx3 u8:Sx3", "a | add(b)", cv2.add),
        ("u8:S u8:S", "a | multiply(b, scale=8)", lambda a, b, o: cv2.multiply(a, b, o, 1 / 256)),
        ("u8:S u8:S", "a | divide(b)", cv2.divide),
        ("u8:Sx3", "a | multiply(0.7)", lambda a, o: cv2.convertScaleAbs(a, o, 0.7)),
        ("u8:Sx3", "a | add([1, 2, 3])", lambda a, o: cv2.add(a, np.array([1.0, 2, 3, 0]), o)),
        ("i16:S i16:S", "a | multiply(b)", cv2.multiply),
        ("f32:S f32:S", "a | multiply(b)", cv2.multiply),
        ("u16:S u16:S", "a | less(b)", lambda a, b, o: cv2.compare(a, b, cv2.CMP_LT, o)),
        ("u8:Sx3", "a | gray", gray),
        ("u8:Sx4", "a | gray", gray),
        ("f32:Sx3", "a | gray", gray),
        (f"u8:S u8:{half[1]}x{half[0]}x2", f"from_nv12(a, b, {coding})", from_nv12),
        ("u8:Sx2", f"a | from_yuv(yuyv, {coding})", convert(cv2.COLOR_YUV2RGB_YUYV)),
        (
            "u8:Sx3",
            named_parts(f"to_yuv420(a, {coding})", "y u v"),
            convert(cv2.COLOR_RGB2YUV_I420),
        ),
        ("u8:S", "a | demosaic(rggb)", convert(cv2.COLOR_BayerRGGB2RGB)),
        ("u8:Sx3", "a | to_ycbcr(bt601, full)", convert(cv2.COLOR_RGB2YCrCb)),
        ("u8:Sx3", "a | to_hsv", convert(cv2.COLOR_RGB2HSV_FULL)),
        ("u8:Sx3", "a | to_lab", convert(cv2.COLOR_RGB2Lab)),
        ("u8:Sx4", "a | premultiply", convert(cv2.COLOR_RGBA2mRGBA)),
        ("u8:Sx4", "a | channels([2, 1, 0])", convert(cv2.COLOR_RGBA2BGR)),
        ("u8:Sx3 u8:256", "a | lookup(b)", cv2.LUT),
        ("u8:S", "a | threshold(greater, 100)", threshold),
        ("f32:S", "a | exp", cv2.exp),
        ("u8:Sx3", "a | flip", lambda a, o: cv2.flip(a, 1, o)),
        ("u8:S", "a | transpose", cv2.transpose),
        ("u8:Sx3", "a | transpose", cv2.transpose),
        ("f32:S", "a | transpose", cv2.transpose),
        ("u8:S", "a | gaussian(3)", gaussian(3)),
        ("u8:Sx3", "a | gaussian(5)", gaussian(5)),
        ("u8:Sx4", "a | gaussian(7)", gaussian(7)),
        ("u8:S", "a | gaussian(31)", gaussian(31)),
        ("u16:S", "a | gaussian(5)", gaussian(5)),
        ("f32:Sx3", "a | gaussian(7)", gaussian(7)),
        ("u8:Sx3", "a | box(3)", box(3)),
        ("u8:S", "a | box(31)", box(31)),
        ("f32:S", "a | box(5)", box(5)),
        ("u8:Sx3", "a | sharpen", lambda a, o: cv2.filter2D(a, -1, SHARPEN, o, borderType=EDGE)),
        ("u8:S", "a | erode(3)", erode(3)),
        ("u8:Sx3", "a | erode(15)", erode(15)),
        ("f32:S", "a | erode(5)", erode(5)),
        ("f32:S", "a | gradient_magnitude", gradient),
        ("u8:Sx3", f"a | resize{half}", resize(*half, cv2.INTER_AREA)),
        ("u8:Sx3", f"a | resize({odd[0]}, {odd[1]}, {plain})", resize(*odd, cv2.INTER_LINEAR)),
        ("u8:S", f"a | resize({odd[0]}, {odd[1]}, {plain})", resize(*odd, cv2.INTER_LINEAR)),
        ("u8:Sx3", f"a | resize({odd[0]}, {odd[1]}, nearest)", resize(*odd, cv2.INTER_NEAREST)),
        ("u8:Sx4", f"a | resize{double}", resize(*double, cv2.INTER_LINEAR)),
        ("f32:S", f"a | resize({double[0]}, {double[1]}, cubic)", resize(*double, cv2.INTER_CUBIC)),
        ("u8:Sx3", "a | sum(per=channel)", lambda a, _: cv2.sumElems(a)),
        ("u16:S", "a | std", lambda a, _: cv2.meanStdDev(a)),
        ("f32:S", "a | std", lambda a, _: cv2.meanStdDev(a)),
        ("f32:S", "a | argmax", lambda a, _: cv2.minMaxLoc(a)),
        ("u8:S", "a | norm(l2)", lambda a, _: cv2.norm(a)),
        ("u8:S u8:S", "a | mean(mask=b)", lambda a, b, _: cv2.mean(a, b)),
        ("f32:S", "a | sum(axis=0)", lambda a, o: cv2.reduce(a, 0, cv2.REDUCE_SUM, o)),
        ("u8:S", "a | max(axis=1)", lambda a, o: cv2.reduce(a, 1, cv2.REDUCE_MAX, o)),
        ("u8:S u8:S", "a | psnr(b)", lambda a, b, _: cv2.PSNR(a, b)),
        ("u8:S", "a | histogram(256)", histogram),
        ("u8:Sx3", "a | gray | gaussian(3)", soft_gray),
        ("u8:Sx3", "multiply(a, 2, type=i16) | subtract(gaussian(a, 5), type=u8)", unsharp_mask),
    ]

    def named(inputs: str) -> str:
        sized = inputs.replace("S", f"{height}x{width}").split()
        return " ".join(f"{name}={text}" for name, text in zip("ab", sized, strict=False))

    return {Case(named(inputs), text): function for inputs, text, function in listed}
