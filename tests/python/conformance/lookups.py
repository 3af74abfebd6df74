import cv2
import numpy as np
from machine import POINT, noise
from PIL import Image, ImageFilter
from scipy import interpolate

from . import call, covers, saturated

IMAGE = noise("u1", 19, 37, 3)
BYTES = np.arange(256, dtype="u1")
SHORTS = np.arange(-32768, 32768, dtype="i2")


@covers("lookup")
def lookup(_):
    table = noise("u1", 256, 3)
    yield call(IMAGE, table).gives(cv2.LUT(IMAGE, table[:, np.newaxis]))
    yield call(IMAGE[..., 0], table).gives(table[IMAGE[..., 0]])
    yield call(IMAGE, list(range(255, -1, -1))).gives(~IMAGE)
    records = noise(POINT, 9)
    limits = np.array([-(2**63), -1, 0, 8, 9, 2**32, 2**63 - 1])
    yield call(limits, records).gives(records.take(limits.clip(0, 8)))
    yield call(np.array([3, 2**64 - 1], "u8"), records).gives(records[[3, 8]])


def local_spline(x, levels, values):
    """SciPy's natural spline through the four points around each interval."""
    levels, values = (np.pad(each, 1, "reflect", reflect_type="odd") for each in (levels, values))
    y = np.where(x < levels[1], values[1], values[-2]).astype(float)
    for k in range(1, len(levels) - 2):
        inside = (levels[k] <= x) & (x < levels[k + 1])
        around = slice(k - 1, k + 3)
        y[inside] = interpolate.CubicSpline(levels[around], values[around], bc_type="natural")(
            x[inside]
        )
    return y


@covers("interp")
def interp(_):
    levels, values = [8, 24, 88, 216, 248], [255, 3, 200, 0, 77]
    yield call(BYTES, levels, values).gives(saturated(np.interp(BYTES, levels, values), "u1"))
    steps = np.take(values, np.digitize(BYTES, levels) - 1).astype("u1")
    kept = np.where((BYTES < 8) | (BYTES >= 248), BYTES, steps)
    yield call(BYTES, levels, values, "step", keep_outside=True).gives(kept)

    # A long signal takes its results from a table of them all.
    levels = np.sort(np.random.default_rng(1).choice(SHORTS, 300, replace=False)).astype("i4")
    values = noise("i2", 300).astype("i4")
    for x in (SHORTS, np.tile(SHORTS, 5)):
        exact = np.interp(x, levels, values)
        yield call(x, levels, values, type="f32").gives(exact.astype("f4"), absolute=0.01)
        exact = local_spline(x, levels, values)
        yield call(x, levels, values, "cubic", type="f64").gives(exact, absolute=1e-8)

    odd = np.array([-np.inf, -1, 0, 2**-140, 2**-139, 0.5, 1, np.inf, np.nan], "f4")
    levels, values = [0, 2**-139, 1], [2, 4, 8]
    yield call(odd, levels, values).gives(np.interp(odd, levels, values).astype("f4"))
    levels, values = np.sort(noise("f4", 7, 3), axis=0), noise("f4", 7, 3, seed=1)
    image = noise("f4", 5, 9, 3)
    exact = np.dstack([np.interp(image[..., i], levels[:, i], values[:, i]) for i in range(3)])
    yield call(image, levels, values).gives(exact.astype("f4"), absolute=4e-5)


@covers("lookup3d")
def lookup3d(_):
    cube = noise("u1", 4, 5, 6, 3)
    # Pillow computes in fixed point.
    pillow = Image.fromarray(IMAGE).filter(ImageFilter.Color3DLUT((6, 5, 4), cube.ravel() / 255))
    yield call(IMAGE, cube).gives(np.asarray(pillow), absolute=1)
    cube = noise("f8", 3, 4, 2, 5)
    grid = interpolate.RegularGridInterpolator(
        [np.linspace(0, 1, n) for n in (3, 4, 2)], cube, bounds_error=False
    )
    image = noise("f8", 6, 7, 3) / 80
    image[0, :3, 0] = np.inf, -np.inf, np.nan
    yield call(image, cube).gives(grid(image.clip(0, 1)[..., ::-1]), absolute=1e-12)
