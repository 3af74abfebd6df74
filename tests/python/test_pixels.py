"""Channels, alpha and lookups: what their conformance cases do not reach."""

import numpy as np
import pytest
from machine import POINT, assert_same, noise

import weft

PHOTO = noise("u1", 8, 10, 3)
X = weft.value(PHOTO)
TABLE = noise("u1", 256, 3)

REFUSALS = {
    "b: expected 8x10, with or without channels, got 8x9x3": lambda: X.merge(PHOTO[:, 1:]),
    "got f32 beside u8": lambda: X.merge(PHOTO.astype("f4")),
    "order: expected channels below 3": lambda: X.channels([0, 3]),
    "dx: expected a number between": lambda: X.shift(np.nan),
    "backdrop: expected 2 channels, or 3 with alpha, got 4": lambda: X.composite([1, 2, 3, 4]),
    "backdrop_alpha: the backdrop has": lambda: X.composite(PHOTO, backdrop_alpha=3),
    "give alpha": lambda: X.channel(0).premultiply(),
    "alpha: expected a number or a plane of u8, got f32": lambda: X.premultiply(noise("f4", 8, 10)),
    "one for each channel \\(3\\), got 2": lambda: X.lookup(TABLE[:, :2]),
    "table: expected a list or an array": lambda: X.lookup(TABLE[:0]),
    "use interp": lambda: X.cast("f32").lookup(TABLE),
    "levels that never fall": lambda: X.interp([3, 1], [1, 2]),
    "one for each level \\(2\\), got 3": lambda: X.interp([1, 3], [1, 2, 3]),
    "cube: expected three sides": lambda: X.lookup3d(noise("u1", 2, 1, 2, 3)),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


def test_records_merge():
    planes = [noise(POINT, 5, 6, seed=seed) for seed in range(3)]
    assert_same(weft.merge(*planes), np.dstack(planes).astype(POINT))


def test_levels_out_of_order_give_values_of_the_table():
    levels, values = noise("f4", 37), noise("f4", 37, seed=1)
    assert np.isin(weft.interp(noise("f4", 500), levels, values, "step"), values).all()


def test_a_selection_is_looked_up():
    signal = PHOTO.ravel()
    chosen = weft.value(signal).select(signal > 99).lookup(TABLE[:, 0])
    assert_same(chosen.finish(), TABLE[signal[signal > 99], 0])


def test_a_batch_of_mixed_sizes_is_treated_image_by_image(device):
    cube = noise("u1", 3, 3, 3, 3)

    def graded(x):
        x = x.channels([2, 1, 0]).lookup(TABLE).interp([0, 200], [9, 255]).lookup3d(cube)
        return x.merge(x.channel(1)).premultiply().resize(6, 5).finish(device=device)

    images = [PHOTO, noise("u1", 13, 7, 3)]
    expected = np.stack([graded(weft.value(image)) for image in images])
    assert_same(graded(weft.value(weft.Batch(images))), expected)
