"""Frames as values with parts, V210's wide rows, and refusals."""

import numpy as np
import pytest
from machine import noise

import weft

PHOTO = noise("u1", 5, 7, 3)
LUMA, PLANE, PAIRS = noise("u1", 5, 7), noise("u1", 3, 4), noise("u1", 3, 4, 2)
CODING = ("bt709", "limited")


@pytest.mark.parametrize("name", ["yv12", "nv21"])
def test_a_frame_with_parts_is_one_argument(name):
    frame = weft.to_yuv(PHOTO, name, *CODING)
    y, *chroma = frame
    expected = weft.from_yuv(y, name, *CODING, **dict(zip(frame._fields[1:], chroma, strict=True)))
    recorded = weft.from_yuv(weft.value(PHOTO).to_yuv(name, *CODING), name, *CODING)
    text = f"x | to_yuv({name}, bt709, limited) | from_yuv({name}, bt709, limited)"
    for found in (weft.from_yuv(frame, name, *CODING), recorded.finish(), weft.run(text, x=PHOTO)):
        np.testing.assert_array_equal(found, expected)


def test_v210_is_right_in_a_wide_row():
    y, uv = noise("u2", 1, 70000) & 0xFFC0, noise("u2", 1, 35000, 2) & 0xFFC0
    packed = weft.convert_yuv(y, "p210", "v210", uv=uv)
    back = weft.convert_yuv(packed, "v210", "p210", width=70000)
    np.testing.assert_array_equal(back.y, y)
    np.testing.assert_array_equal(back.uv, uv)


REFUSALS = {
    "v: expected this plane of i420": "from_yuv(y, i420, bt709, full, u=u)",
    "u: expected none, as nv12 has no such": "from_yuv(y, nv12, bt709, full, uv=uv, u=u)",
    "u: expected shape 5x4 .* got 3x4": "from_yuv(y, i422, bt709, full, u=u, v=u)",
    "uv: expected u8, as y is, got u16": "from_nv12(y, cast(uv, u16), bt709, full)",
    "expected u16 for p010, got u8": "convert_yuv(y, p010, nv12, uv=uv)",
    "expected an image of 5 channels": "convert_yuv(x, uyvp, nv12)",
    "an even width with two channels, got 3": "convert_yuv(crop(uv, 0, 0, 3, 3), yuyv, nv12)",
    "width: expected 3 to 4, got 2": "convert_yuv(uv, yuyv, nv12, width=2)",
    "expected the arrays of nv12": "x | to_yuv420(bt709, full) | convert_yuv(nv12, yuyv)",
    "has all its planes": "x | to_yuv420(bt709, full) | convert_yuv(i420, yuyv, u=u)",
    "3 or 4 channels, got shape 5x7": "to_yuv420(y, bt709, full)",
    "expected u8, u16 or floats, got i16": "to_yuv420(x, bt709, full, type=i16)",
    "type: expected none, as the format has 10 bits": "to_yuv(x, v210, bt709, full, type=u8)",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    inputs = "a = x; b = y; c = u; d = uv; "
    with pytest.raises(ValueError, match=message):
        weft.run(inputs + REFUSALS[message], x=PHOTO, y=LUMA, u=PLANE, uv=PAIRS)
