"""Halos, and Dask."""

import numpy as np
import pytest
from machine import ROOT, assert_same, noise, python

import weft

PHOTO = noise("u1", 60, 70, 3)
SIGNAL = noise("f4", 200)

TILEABLE = [
    (PHOTO, "multiply(2) | gray", {0: 0, 1: 0}),
    (PHOTO, "gray | gaussian(5) | gradient_magnitude", {0: 3, 1: 3}),
    (PHOTO, "box(9, border=mirror) | sharpen(value=3)", {0: 5, 1: 5}),
    (PHOTO, "a = copy; absdiff(a | erode(7), a | dilate(3))", {0: 3, 1: 3}),
    (PHOTO, "adjacent_difference | max(axis=2)", {0: 0, 1: 1}),
    (PHOTO, "planar | gaussian(sigma=1.5, size=11) | interleaved", {0: 5, 1: 5}),
    (PHOTO, "shift(3, -2, border=mirror) | gamma_encode(srgb)", {0: 2, 1: 3}),
    (SIGNAL, "box(11) | adjacent_difference(side=right)", {0: 6}),
]


def by_tiles(plan, array, axis, halo):
    middle = array.shape[axis] // 2
    first = plan(np.take(array, range(middle + halo), axis))
    second = plan(np.take(array, range(middle - halo, array.shape[axis]), axis))
    kept = np.split(first, [middle], axis)[0], np.split(second, [halo], axis)[1]
    return np.concatenate(kept, axis)


@pytest.mark.parametrize(("array", "text", "expected"), TILEABLE)
def test_the_halo_is_enough_and_no_more(array, text, expected):
    plan = weft.plan(text)
    assert plan.halo(array) == expected
    for axis, halo in expected.items():
        assert_same(by_tiles(plan, array, axis, halo), plan(array))
        assert not halo or (by_tiles(plan, array, axis, halo - 1) != plan(array)).any()


def shifted(x, distance, border):
    return x.shift(0, distance, border=border)


def padded_and_cropped(x, distance, border):
    top = 5 - int(distance)
    return x.pad(top=5, bottom=5, border=border)[top : top + x.shape[0]]


@pytest.mark.parametrize("border", ["replicate", "reflect", "mirror"])
@pytest.mark.parametrize("distance", [5, -5, 2.25])
@pytest.mark.parametrize("back", [shifted, padded_and_cropped])
def test_a_halo_follows_a_border_back_into_the_image(border, distance, back):
    plan = weft.plan(lambda x: back(x.shift(0, distance), -distance, border))
    kept = plan.halo(PHOTO)[0] + 1
    assert_same(plan(PHOTO[:kept])[0], plan(PHOTO)[0])
    assert_same(plan(PHOTO[-kept:])[-1], plan(PHOTO)[-1])


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.resize(30, 30),
        lambda x: x.flip(),
        lambda x: x.transpose(),
        lambda x: x - x.max(),
        lambda x: x.cumsum(axis=0),
        lambda x: x.box(3, border="wrap"),
        lambda x: x.channel(0).demosaic("rggb"),
        lambda x: x.to_yuv("i420", "bt601", "full").u,
        lambda x: weft.from_yuv(x.to_yuv("nv12", "bt601", "full"), "nv12", "bt601", "full"),
        lambda x: x.equalize(),
        lambda x: x - x.radial_profile(1).mean.reshape(3),
        lambda x: x.cast("f32").quantize_dynamic("i8", axis=0, block=4).values,
        lambda x: x[1:],
        lambda x: x[x > 0],
        lambda x: x + weft.arange("u8", 70).reshape((70, 1)),
        lambda x: x + PHOTO,
    ],
)
def test_what_depends_on_the_whole_image_has_no_halo(function):
    with pytest.raises(ValueError, match="halo"):
        weft.plan(function).halo(PHOTO.copy())


def test_a_halo_needs_no_elements():
    plan = weft.plan(lambda a, b, size: a.box(size) - b)
    huge = weft.placeholder("u8", (10**6, 10**6))
    assert plan.halo(huge, huge, size=7) == {0: 3, 1: 3}
    assert plan.halo(*[weft.placeholder("u8", (3, 50, 50), "CHW")] * 2, 5) == {1: 2, 2: 2}


def test_the_dask_example_equals_one_machines_result():
    pytest.importorskip("distributed")
    printed = python(ROOT / "examples/dask_tiles.py", "--side", "1500", "--check")
    assert "equals the result of one process" in printed
