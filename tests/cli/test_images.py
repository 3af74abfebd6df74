import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND, assert_same, needs_images, noise, read, refusal, run
from PIL import Image, ImageOps

pytestmark = needs_images

SHAPES = [(5, 7), (5, 7, 2), (5, 7, 3), (5, 7, 4)]


def png_bytes(array):
    """Pillow cannot write 16 bits with several channels."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, channels = np.atleast_3d(array).shape
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBBxxx", width, height, array.itemsize * 8, colour_type)
    rows = b"".join(b"\0" + row.astype(array.dtype.newbyteorder(">")).tobytes() for row in array)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def planar_tiff_bytes(array, rows_per_strip):
    """Uncompressed, with each channel in a plane of its own and at least two strips."""
    height, width, channels = array.shape
    strips = [
        array[y : y + rows_per_strip, :, channel].tobytes()
        for channel in range(channels)
        for y in range(0, height, rows_per_strip)
    ]
    sizes = np.array([len(strip) for strip in strips], "<u4")
    offsets = (8 + 2 * sizes.nbytes + sizes.cumsum() - sizes).astype("<u4")
    body = offsets.tobytes() + sizes.tobytes() + b"".join(strips)
    scalars = {256: width, 257: height, 258: array.itemsize * 8, 262: 1 + (channels > 2)}
    scalars |= {277: channels, 278: rows_per_strip, 284: 2}
    fields = [(tag, 3, 1, value) for tag, value in scalars.items()]
    fields += [(273, 4, len(strips), 8), (279, 4, len(strips), 8 + sizes.nbytes)]
    directory = b"".join(struct.pack("<HHII", *field) for field in sorted(fields))
    start = b"II*\0" + struct.pack("<I", 8 + len(body))
    return start + body + struct.pack("<H", len(fields)) + directory + bytes(4)


def save(array, name):
    np.save("saved.npy", array)
    run("copy", "saved.npy", "-o", name)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize("shape", SHAPES)
def test_png_keeps_depth_and_channels(dtype, shape):
    array = noise(dtype, *shape)
    Path("x.png").write_bytes(png_bytes(array))
    assert_same(read("x.png"), array)
    save(array, "y.png")
    assert_same(read("y.png"), array)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "f4"])
@pytest.mark.parametrize("shape", SHAPES)
def test_tiff_keeps_every_type(dtype, shape):
    array = noise(dtype, *shape)
    save(array, "x.tif")
    assert_same(read("x.tif"), array)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize("channels", [2, 3, 4])
@pytest.mark.parametrize("rows_per_strip", [7, 300])
def test_tiff_in_separate_planes(dtype, channels, rows_per_strip):
    array = noise(dtype, 300, 10, channels)
    Path("x.tif").write_bytes(planar_tiff_bytes(array, rows_per_strip))
    assert_same(read("x.tif"), array)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"P1\n3 2\n101\n0 1 0", [[0, 255, 0], [255, 0, 255]]),
        (b"P4 3 2# bits\n\xa0\x40", [[0, 255, 0], [255, 0, 255]]),
        (b"P2\r\n# 7\r\n2 1\r\n255\r\n1 # 7\r\n255", [[1, 255]]),
        (b"P3 1 1 1023 1 2 1023\n", [[[1, 2, 1023]]]),
    ],
)
def test_netpbm_text_and_bitmaps(content, expected):
    Path("x.pnm").write_bytes(content)
    assert run("copy", "x.pnm") == expected


@pytest.mark.parametrize(
    "content",
    [
        b"P1 3 2 101\n01 ",
        b"P2 2 2 255 10 20 30",
        b"P2 2 1 255 1 x",
        b"P2 1 1 255 256",
        b"P3 9999999 9999999 255 1",
        b"P4 3 2\n\xa0",
        b"P4 3",
    ],
)
def test_damaged_netpbm_files_are_errors(content):
    Path("x.pnm").write_bytes(content)
    assert "damaged" in refusal(1, "run", "copy", "x.pnm")


def test_ycbcr_is_never_taken_for_rgb():
    image = Image.new("RGB", (16, 16), (200, 30, 30)).convert("YCbCr")
    image.save("x.tif", compression="jpeg", quality=100)
    assert np.abs(read("x.tif")[0, 0] - np.array([200, 30, 30])).max() <= 3
    image.save("x.tif")
    assert "YCbCr" in refusal(1, "run", "copy", "x.tif")


def test_pfm_is_refused():
    Path("x.pfm").write_bytes(b"Pf\n1 2\n-1.0\n" + struct.pack("<2f", 1, 2))
    assert "upside down" in refusal(1, "run", "copy", "x.pfm")


@pytest.mark.parametrize(
    ("name", "dtype", "shape"),
    [
        ("X.PNG", "u1", (5, 7, 4)),
        ("x.png", "u2", (5, 7)),
        ("x.TIFF", "u1", (5, 7, 3)),
        ("x.tif", "f4", (5, 7)),
        ("x.webp", "u1", (5, 7, 3)),
        ("x.pgm", "u1", (5, 7)),
        ("x.pgm", "u2", (5, 7)),
        ("x.ppm", "u1", (5, 7, 3)),
        ("x[shrink=2].png", "u1", (4, 4)),
    ],
)
def test_pillow_agrees_in_both_directions(name, dtype, shape):
    array = noise(dtype, *shape)
    save(array, name)
    assert np.array_equal(Image.open(name), array)
    Image.fromarray(array).save(name, lossless=True)
    assert_same(read(name), array)


@pytest.mark.parametrize("shape", [(16, 24), (16, 24, 3)])
def test_jpeg(shape):
    save(np.full(shape, 90, np.uint8), "x.JPG")
    assert_same(np.array(Image.open("x.JPG")), np.full(shape, 90, np.uint8))
    assert_same(read("x.JPG"), np.full(shape, 90, np.uint8))


def test_a_name_is_never_taken_for_options():
    Image.new("L", (8, 8)).save("x.jpg")
    Image.new("L", (2, 3), 9).save("x.jpg[shrink=2]", "PNG")
    assert_same(read("x.jpg[shrink=2]"), np.full((3, 2), 9, np.uint8))


def test_bools_save_as_black_and_white():
    run("u8[[1, 9]] | greater(5)", "-o", "x.png")
    assert np.array(Image.open("x.png")).tolist() == [[0, 255]]


@pytest.mark.parametrize("name", ["x.png", "x.tif"])
def test_palettes_expand(name):
    image = Image.fromarray(noise("u1", 9, 9, 3)).quantize(16)
    image.save(name)
    assert_same(read(name), np.array(image.convert("RGB")))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_applies(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    blocks = noise("u1", 2, 3).repeat(8, 0).repeat(8, 1)
    Image.fromarray(blocks).save("x.jpg", exif=exif)
    assert_same(read("x.jpg"), np.array(ImageOps.exif_transpose(Image.open("x.jpg"))))


@pytest.mark.parametrize("name", ["x.jpg", "x.tif"])
def test_cmyk_becomes_rgb(name):
    Image.new("CMYK", (8, 8), (0, 255, 255, 0)).save(name)
    red, green, blue = read(name)[0, 0]
    assert red > 200 and green < 60 and blue < 60


@pytest.mark.parametrize("kind", ["png", "jpg", "tif", "webp", "ppm"])
@pytest.mark.parametrize("share_kept", [0.001, 0.5, 0.95])
def test_truncated_files_are_errors(kind, share_kept):
    path = Path(f"x.{kind}")
    Image.fromarray(noise("u1", 200, 200, 3)).save(path)
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share_kept)])
    assert f"cannot read {path}" in refusal(1, "run", "sum", path)


def test_a_changed_byte_in_a_png_is_an_error():
    content = bytearray(png_bytes(noise("u1", 50, 50)))
    content[1000] ^= 1
    Path("x.png").write_bytes(content)
    assert "cannot read x.png" in refusal(1, "run", "sum", "x.png")


def test_other_files_are_told_apart():
    Path("x.png").write_text("<html>Not found</html>")
    assert "FILE:TYPE:SHAPE" in refusal(1, "run", "sum", "x.png")


def test_pixel_limit():
    Image.new("L", (10, 10), 1).save("x.png")
    assert run("sum", "x.png", "--max-pixels", "100") == 100
    assert "--max-pixels" in refusal(1, "run", "sum", "x.png", "--max-pixels", "99")


def test_arrays_work_without_the_image_module():
    for path in (COMMAND, *COMMAND.parent.glob("libweft.so*")):
        shutil.copy(path, ".")
    Image.new("L", (1, 1)).save("x.png")
    assert run("sum", "u8:0", command="./weft") == 0
    assert "libvips" in refusal(1, "run", "sum", "x.png", command="./weft")
    assert "libvips" in refusal(1, "run", "u8[[1]]", "-o", "y.png", command="./weft")
