import struct
from pathlib import Path

import numpy as np
import pytest
from command import assert_same, noise, read, refusal, run

TYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "c8", "c16"]


def npy_bytes(header, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def header_for(descr="'<i2'", shape="(2,)"):
    return f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n"


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("byte_order", "memory_order"), [("<", "C"), (">", "F")])
def test_every_type_and_order(dtype, byte_order, memory_order):
    array = noise(dtype, 3, 4, 5)
    np.save("x.npy", array.astype(byte_order + dtype, order=memory_order))
    assert_same(read("x.npy"), array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version(version):
    array = noise("f4", 2, 3)
    with open("x.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    assert_same(read("x.npy"), array)


@pytest.mark.every_device
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1,), (1, 2) * 4])
def test_every_rank(shape):
    array = noise("i4", *shape)
    np.save("x.npy", array)
    assert_same(read("x.npy"), array)


def test_headers_of_other_writers():
    header = '{"shape":(1L,2L),"fortran_order":False,"descr":"=i2"}'
    Path("x.npy").write_bytes(npy_bytes(header, struct.pack("<2h", -1, 2)))
    assert run("copy", "x.npy") == [[-1, 2]]


@pytest.mark.parametrize("name", ["X.NPY", "a b:u8:2.npy", "./a=b.npy", "\u00e9.npy", "./-x.npy"])
def test_file_names(name):
    run("i8[1, 2]", "-o", name)
    assert np.load(name).tolist() == run("copy", name) == [1, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (b"PK\3\4....", ".npz"),
        (b"\x93NUMPY\4\0\0\0", "version 4"),
        (b"\x93NUMPY\2\0\xff\xff\xff\xff", "header"),
        (npy_bytes(header_for())[:30], "truncated"),
        (npy_bytes("{}"), "damaged"),
        (npy_bytes(header_for(), b"123"), "holds 3 bytes of data, but i16:2 takes 4"),
        (npy_bytes(header_for(), b"12345"), "holds 5 bytes"),
        (npy_bytes(header_for(shape="(1000000000000000,)")), "holds 0 bytes"),
        (npy_bytes(header_for(shape="(4611686018427387904, 4)")), "shape"),
        (npy_bytes(header_for(shape="(-2,)")), "shape"),
        (npy_bytes(header_for(shape="(2")), "shape"),
        (npy_bytes(header_for(shape=str((1,) * 9))), "9 axes"),
        (npy_bytes(header_for(descr="'|O'")), "'|O'"),
        (npy_bytes(header_for(descr="'<f16'")), "'<f16'"),
        (npy_bytes(header_for(descr="[('a', '<i4')]")), "record"),
    ],
)
def test_damaged_files(content, cause):
    Path("x.npy").write_bytes(content)
    message = refusal(1, "run", "copy", "x.npy")
    assert "x.npy" in message and cause in message


def test_raw_files():
    array = noise("i2", 4, 3)
    array.tofile("a:b.raw")
    assert_same(read("a:b.raw:i16:4x3"), array)
    run("copy", "a:b.raw:i16:4x3", "-o", "copy.bin")
    assert Path("copy.bin").read_bytes() == array.tobytes()
    assert "holds 24 bytes of data, but u8:4x3 takes 12" in refusal(
        1, "run", "copy", "a:b.raw:u8:4x3"
    )


def test_raw_bytes_from_a_pipe():
    assert run("copy", "/dev/stdin:u8:2", input="AB") == [65, 66]
    assert "fewer" in refusal(1, "run", "copy", "/dev/stdin:u8:3", input="AB")
    assert "more" in refusal(1, "run", "copy", "/dev/stdin:u8:1", input="AB")
