import cv2
import numpy as np
from machine import noise

from . import call, covers, saturated

PHOTO = noise("u1", 18, 46, 3)
PHOTO[:2, :16] = 255 * np.indices((2, 2, 2)).reshape(3, 8).T.repeat(2, 0)  # the cube's corners
# OpenCV raises luma to 16 first, and its weights have three decimal places.
LUMA, PAIRS = noise("u1", 18, 46).clip(16), noise("u1", 9, 23, 2)
U, V = PAIRS[..., 0].copy(), PAIRS[..., 1].copy()
BT601 = ("bt601", "limited")

# Six pixels of 10 bits, and their layouts as V210, as UYVP (RFC 4175) and as Y410.
Y10 = np.array([[0x3FF, 0x040, 0x123, 0x2AA, 0x155, 0x004]], "u2")
UV10 = np.array([[[0x200, 0x0F0], [0x3C3, 0x111], [0x008, 0x3AC]]], "u2")
V210 = np.array([[[0x0F0FFE00, 0x123F0C40, 0x008AA911, 0x004EB155]]], "u4")
UYVP = np.frombuffer(bytes.fromhex("803ff3c040 f0d23446aa 02155eb004"), "u1").reshape(1, 3, 5)
Y410 = np.array([[0xCF0FFE00, 0xCF010200, 0xD1148FC3, 0xD11AABC3, 0xFAC55408, 0xFAC01008]], "u4")


def stacked(*planes):
    """OpenCV keeps a frame's planes in one array."""
    return np.concatenate([plane.ravel() for plane in planes]).reshape(-1, planes[0].shape[1])


def opencv_i420(image):
    flat = cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420).ravel()
    y, u, v = np.split(flat, [LUMA.size, LUMA.size + U.size])
    return y.reshape(LUMA.shape), u.reshape(U.shape), v.reshape(U.shape)


def ycbcr(rgb, kr, kb):
    """Luma from 0 to 1, and chroma from -1/2 to 1/2."""
    y = rgb @ [kr, 1 - kr - kb, kb]
    return y, (rgb[..., 2] - y) / (2 - 2 * kb), (rgb[..., 0] - y) / (2 - 2 * kr)


def halved(plane):
    even = np.pad(plane, [(0, size % 2) for size in plane.shape], "edge")
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@covers("from_nv12")
def from_nv12(_):
    for order, code in (("rgb", cv2.COLOR_YUV2RGB_NV12), ("bgr", cv2.COLOR_YUV2BGR_NV12)):
        expected = cv2.cvtColorTwoPlane(LUMA, PAIRS, code)
        yield call(LUMA, PAIRS, *BT601, order=order).gives(expected, 1)
    planes = np.dstack([LUMA, PAIRS.repeat(2, 0).repeat(2, 1)[..., ::-1]])
    yield call(LUMA, PAIRS, "bt601", "full").gives(cv2.cvtColor(planes, cv2.COLOR_YCrCb2RGB), 1)
    # OpenCV's neutral for floats is 1/2, and its weights have three decimal places.
    smooth = cv2.resize(PAIRS.astype("f4"), None, fx=2, fy=2)[..., ::-1] - 0.5
    expected = cv2.cvtColor(np.dstack([LUMA, smooth]) / 255, cv2.COLOR_YCrCb2RGB)
    yield call(LUMA, PAIRS, "bt601", "full", chroma="linear", type="f32").gives(expected, 1e-3)


@covers("from_yuv")
def from_yuv(_):
    groups = np.dstack([LUMA, noise("u1", 18, 46)])
    for name, frame in (("yuyv", groups), ("yvyu", groups), ("uyvy", groups[..., ::-1].copy())):
        expected = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{name.upper()}"))
        yield call(frame.reshape(18, 23, 4), name, *BT601).gives(expected, 1)
        yield call(frame, name, *BT601).gives(expected, 1)
    for name, frame in (("i420", stacked(LUMA, U, V)), ("yv12", stacked(LUMA, V, U))):
        expected = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{name.upper()}"))
        yield call(LUMA, name, *BT601, u=U, v=V).gives(expected, 1)
    expected = cv2.cvtColorTwoPlane(LUMA, PAIRS, cv2.COLOR_YUV2RGB_NV21)
    yield call(LUMA, "nv21", *BT601, uv=PAIRS).gives(expected, 1)
    neutral = np.full((1, 1, 2), 512 << 6, "u2")
    black_and_white = np.array([[[0] * 3, [65535] * 3]], "u2")
    for span, levels in (("limited", [64, 940]), ("full", [0, 1023])):
        y = np.array([levels], "u2") << 6
        yield call(y, "p010", "bt2020", span, uv=neutral).gives(black_and_white)


@covers("to_yuv420")
def to_yuv420(_):
    odd = PHOTO[:17, :45]
    y, cb, cr = ycbcr(odd / 255, 0.2126, 0.0722)
    exact = (16 + 219 * y, 128 + 224 * halved(cb), 128 + 224 * halved(cr))
    yield call(odd, "bt709", "limited").gives(tuple(saturated(each, "u1") for each in exact), 1)
    expected = tuple(np.float32(each / 255) for each in exact)
    yield call(np.float32(odd / 255), "bt709", "limited").gives(expected, 1e-6)
    yield call(PHOTO, *BT601, chroma="nearest").gives(opencv_i420(PHOTO), 1)


@covers("to_yuv")
def to_yuv(_):
    for name in ("yuyv", "yvyu", "uyvy"):
        expected = cv2.cvtColor(PHOTO, getattr(cv2, f"COLOR_BGR2YUV_{name.upper()}"))
        yield call(PHOTO, name, *BT601, order="bgr").gives(expected.reshape(18, 23, 4), 1)
    y, u, v = opencv_i420(PHOTO)
    yield call(PHOTO, "yv12", *BT601, chroma="nearest").gives((y, v, u), 1)
    yield call(PHOTO, "nv21", *BT601, chroma="nearest").gives((y, np.dstack([v, u])), 1)
    deep = PHOTO.astype("u2") * 257
    y, cb, cr = ycbcr(PHOTO / 255, 0.2627, 0.0593)
    exact = (1023 * y, 512 + 1023 * np.dstack([halved(cb), halved(cr)]))
    expected = tuple(saturated(each, "u2").clip(0, 1023) << 6 for each in exact)
    yield call(deep, "p010", "bt2020", "full").gives(expected, 64)


@covers("convert_yuv")
def convert_yuv(_):
    p210 = (Y10 << 6, UV10 << 6)
    for name, packed in (("v210", V210), ("uyvp", UYVP), ("y410", Y410)):
        yield call(packed, name, "p210").gives(p210)
        yield call(p210[0], "p210", name, uv=p210[1]).gives(packed)
    yield call(V210, "v210", "p210", width=3).gives((p210[0][:, :3], p210[1][:, :2]))
    yield call(V210, "v210", "nv16").gives((saturated(Y10 / 4, "u1"), saturated(UV10 / 4, "u1")))
    yield call(LUMA, "i420", "nv12", u=U, v=V).gives((LUMA, PAIRS))
    yield call(LUMA, "nv12", "p016", uv=PAIRS).gives(
        (LUMA * np.uint16(256), PAIRS * np.uint16(256))
    )
    smooth = [saturated(cv2.resize(each / 1, None, fx=2, fy=2), "u1") for each in (U, V)]
    yield call(LUMA, "nv12", "i444", uv=PAIRS, chroma="linear").gives((LUMA, *smooth))
    chroma = PHOTO[:, :44, 1:].reshape(18, 11, 4, 2).sum(2) // 4
    expected = (PHOTO[:, :44, 0], chroma.astype("u1"))
    yield call(PHOTO[:, :44], "yuv24", "nv11", rounding="zero").gives(expected)
    taps = cv2.filter2D(PHOTO / 1, -1, np.array([[1, 2, 1]]) / 4, borderType=cv2.BORDER_REPLICATE)
    expected = (PHOTO[..., 0], saturated(taps[:, ::2, 1:], "u1"))
    yield call(PHOTO, "yuv24", "nv16", siting="left").gives(expected)
    wild = np.float32([[[np.nan, np.inf, -np.inf], [1e-42, -1, 2]]])
    yield call(wild, "yuv24", "yuv24", type="u8").gives(np.uint8([[[0, 255, 0], [0, 0, 255]]]))
    yield call(wild, "yuv24", "i444").gives(tuple(wild.transpose(2, 0, 1)))
