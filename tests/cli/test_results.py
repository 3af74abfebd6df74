"""Whole programs against NumPy, Pillow and plain arithmetic."""

import math

import numpy as np
import pytest
from command import ROOT, assert_same, needs_images, noise, run
from PIL import Image

pytestmark = pytest.mark.every_device


def result(program, **inputs):
    for name, array in inputs.items():
        np.save(f"{name}.npy", array)
    run(program, *(f"{name}={name}.npy" for name in inputs), "-o", "result.npy")
    return np.load("result.npy")


def box3(image):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 1, "edge"), (3, 3))
    return np.rint(windows.mean((2, 3))).astype(image.dtype)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("i16[2, 3, 7, 20] | adjacent_difference", [2, 1, 4, 13]),
        ("i16[2, 3, 7, 20] | adjacent_difference(side=right)", [-1, -4, -13, 20]),
        ("u8[240, 8] | add(30) | subtract(100)", [155, 0]),
        ("i16[-6, -2, 2, 6, 10] | multiply(1, scale=2)", [-2, 0, 0, 2, 2]),
        ("i8[9, -9] | threshold(greater, 4)", [4, -9]),
        ("u8[9, 200, 30] | less(100) | sum", 2),
        ("f16[[[4096, 1]]] | add(f32[1, 0.5]) | multiply(f32[2, 3])", [[[8192, 4.5]]]),
        ("u8[[[5, 1], [2, 8]]] | planar | add([100, 200]) | min(per=channel)", [102, 201]),
        ("mean(u8[[[9, 9], [1, 3], [2, 6]]], per=channel, mask=u8[[0, 1, 9]])", [1.5, 4.5]),
        ("f64[-inf, -inf] | max", -math.inf),
        ("u8[[1, 2, 3, 4, 5, 6, 7]] | resize(3, 1, filter=nearest)", [[2, 4, 6]]),
        ("full(u8, [97, 101], 77) | resize(3, 2, filter=lanczos)", [[77] * 3] * 2),
        ("full(u8, [6, 6], 1) | pad(top=1, left=1, value=0) | erode(3) | erode(3) | sum", 16),
        ("u8[200, 200, 200] | cumsum", [200, 400, 600]),
    ],
)
def test_small_answers(program, expected):
    assert run(program) == expected


@pytest.mark.parametrize("numbers", ["nan, 1, 5", "1, nan, 5", "1, 5, nan"])
def test_nan_is_the_most_extreme(numbers):
    assert all(map(math.isnan, run(f"f32[{numbers}] | minmax").values()))


@pytest.mark.parametrize(("norm", "order"), [("l1", 1), ("l2", 2), ("linf", math.inf)])
def test_relative_norms_under_a_mask(norm, order):
    a, b, m = noise("f4", 3, 9, 11).astype(np.float64)
    expected = np.linalg.norm((a - b)[m > 0], order) / np.linalg.norm(b[m > 0], order)
    got = result(f"norm_relative(a, b, norm={norm}, mask=m)", a=a, b=b, m=m > 0)
    assert got == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("name", "resampling"),
    [("linear", Image.BILINEAR), ("cubic", Image.BICUBIC), ("lanczos", Image.LANCZOS)],
)
@pytest.mark.parametrize("size", [(5, 4), (29, 20)])
def test_float_resize_equals_pillow(name, resampling, size):
    x = noise("f4", 13, 17)
    got = result(f"x | resize({size[0]}, {size[1]}, filter={name})", x=x)
    np.testing.assert_allclose(got, Image.fromarray(x).resize(size, resampling), atol=1e-5)


def test_borders_apply_to_each_step():
    x = noise("u1", 9, 12)
    assert_same(result("x | box(3) | box(3)", x=x), box3(box3(x)))
    assert_same(result("x | crop(2, 1, 7, 5) | box(3)", x=x), box3(x[1:6, 2:9]))
    assert_same(result("x | box(3) | crop(2, 1, 7, 5)", x=x), box3(x)[1:6, 2:9])


@pytest.mark.parametrize(
    ("matrix", "kr", "kb"),
    [("bt601", 0.299, 0.114), ("bt709", 0.2126, 0.0722), ("bt2020", 0.2627, 0.0593)],
)
@pytest.mark.parametrize("span", ["limited", "full"])
def test_nv12_of_odd_size(matrix, kr, kb, span):
    y, uv = noise("u1", 5, 7), noise("u1", 3, 4, 2)
    luma, (u, v) = y * 1.0, np.moveaxis(uv.repeat(2, 0).repeat(2, 1)[:5, :7] - 128.0, 2, 0)
    if span == "limited":
        luma, u, v = (luma - 16) * 255 / 219, u * 255 / 224, v * 255 / 224
    red, blue = luma + 2 * (1 - kr) * v, luma + 2 * (1 - kb) * u
    green = (luma - kr * red - kb * blue) / (1 - kr - kb)
    got = result(f"from_nv12(y, uv, matrix={matrix}, range={span})", y=y, uv=uv)
    # Half a level for the rounding, and a little for weights of limited precision.
    np.testing.assert_allclose(got, np.dstack([red, green, blue]).clip(0, 255), rtol=0, atol=0.52)


@needs_images
def test_the_demo_program():
    Image.new("RGB", (48, 27), (10, 20, 30)).save("photo.png")
    outputs = ["-o", "thumbnail=small.png", "-o", "edges=edges.png"]
    printed = run("-f", ROOT / "examples/demo.weft", "photo=photo.png", *outputs)
    assert printed == {"average": [10, 20, 30]}
    assert_same(np.array(Image.open("small.png")), np.full((270, 480), 128, np.uint8))
    assert_same(np.array(Image.open("edges.png")), np.zeros((27, 48), np.uint8))
