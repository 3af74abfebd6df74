"""PngSuite, TIFF and EXIF samples, where a collection of them lies beside the repository."""

import numpy as np
import pytest
from command import ROOT, assert_same, needs_images, read, weft
from PIL import Image, ImageOps

IMAGES = ROOT.parent / "shared/images"
pytestmark = needs_images


def files(*patterns):
    paths = sorted(path for pattern in patterns for path in IMAGES.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[path.name for path in paths])


def as_rgba(image):
    image = np.atleast_3d(image)
    if image.shape[2] in (1, 3):
        image = np.dstack([image, np.full_like(image[..., 0], np.iinfo(image.dtype).max)])
    return image[..., [0, 0, 0, 1]] if image.shape[2] == 2 else image


@files("png/*.png")
def test_png_suite(path):
    got, expected = as_rgba(read(path)), np.load(IMAGES / "png/expected-rgba.npz")[path.stem]
    assert_same(got, expected)


@files("photos/*", "exif/*.jpg")
def test_photographs(path):
    assert_same(read(path), np.array(ImageOps.exif_transpose(Image.open(path))))


@files(
    "tiff/*-[13]c-8b.tiff",
    "tiff/min*-1c-1*.tiff",
    "tiff/shapes_*ed.tif",
    "tiff/shapes_*e.tif",
    "tiff/shapes_lzw.tif",
    "tiff/shapes_lzw_planar.tif",
)
def test_tiffs_against_pillow(path):
    image = Image.open(path)
    assert np.array_equal(read(path), image.convert({"P": "RGB", "1": "L"}.get(image.mode)))


@files("tiff/*.p?m")
def test_tiffs_against_their_netpbm_twins(path):
    assert_same(read(path), read(path.with_suffix(".tiff")))


@files("tiff/*alpha.tiff")
def test_premultiplied_grey_and_alpha(path):
    grey, alpha = np.moveaxis(read(path), 2, 0)
    stored_grey, stored_alpha = np.moveaxis(np.array(Image.open(path)), 2, 0)
    assert_same(alpha, stored_alpha)
    assert np.abs(grey * (alpha / 255) - stored_grey).max() <= 1


@files("tiff/*predictor3.tif")
def test_float_tiff(path):
    image = read(path)
    assert (image.dtype, image.shape, image.min(), image.max()) == ("f4", (72, 128, 3), 0, 1)


@files("tiff/*tiled_planar.tif")
def test_a_tiff_that_libvips_may_refuse(path):
    done = weft("run", "sum", path)
    if done.returncode == 0:
        assert_same(read(path), read(path.with_name("shapes_lzw.tif")))
    else:
        assert done.returncode == 1 and "tiled separate planes" in done.stderr
