"""Wrong input raises an error that names the cause."""

import numpy as np
import pytest
from machine import GPUS, noise

import weft

PHOTO = noise("u1", 8, 10, 3)
X = weft.value(PHOTO)
READ_ONLY = np.frombuffer(bytes(240), "u1").reshape(PHOTO.shape)

TYPE_ERRORS = {
    "image: expected an array": lambda: weft.gray("photo.png"),
    "size: expected a whole number, got float": lambda: weft.box(PHOTO, 3.0),
    "missing 1 required": lambda: X.resize(5),
    "unexpected keyword": lambda: X.gaussian(sgima=2),
    "no type for object": lambda: weft.copy(np.array([None])),
    "no type for datetime64": lambda: weft.copy(np.zeros(2, "M8[s]")),
    "byte order": lambda: weft.copy(np.zeros(2, ">u2")),
    "align=True": lambda: weft.Records(np.zeros((2, 5), "u1"), [("a", "u1"), ("b", "f4")]),
    "width: expected a plain": lambda: weft.resize(PHOTO, np.array(4), 4),
    "others by name": lambda: weft.plan("add(a, b)")(PHOTO, PHOTO),
    "masked array": lambda: weft.sum(np.ma.array([1, 2], mask=[0, 1])),
    "expected a dtype": lambda: X.cast("f33"),
    'cast\\("f32"\\)': lambda: X / 255,
    "where": lambda: bool(X > 0),
    "until finish": lambda: np.asarray(X),
    "choose min or max": lambda: X + X.minmax(),
    "weft.Batch": lambda: weft.resize([PHOTO, PHOTO], 4, 4),
    "or one mask": lambda: X[[0, 1]],
    "constant that cannot change": lambda: weft.plan(lambda x, y: x)(PHOTO, object()),
    "expected a weft.Value to compute": lambda: weft.plan(lambda x: None)(PHOTO),
    "an `out` of its own": lambda: weft.plan(lambda x, out: x),
    "out: expected an array": lambda: weft.copy(PHOTO, out=3),
    "out: expected a tuple of 2": lambda: weft.minmax(PHOTO, out=PHOTO),
    "expected program text": lambda: weft.run(b"gray", PHOTO),
    "must return a weft.Value": lambda: X.adjacent_difference(difference=lambda a, b: 1),
}
VALUE_ERRORS = {
    "low: .* no default for f32": lambda: X.cast("f32").histogram(4),
    "high: expected a number above low": lambda: X.histogram(4, low=9, high=9),
    "high - low < 2": lambda: X.histogram(4, low=0, high=np.inf),
    "whole_widths: expected": lambda: X.histogram(4, low=0.5, whole_widths=True),
    "edges that never fall": lambda: X.histogram_with_edges([1, np.nan, 3]),
    "one row of edges": lambda: X.histogram_with_edges(np.zeros((2, 5)), per="channel"),
    "integers of 8 or 16 bits": lambda: X.cast("i32").equalize(),
    "ratio: expected a finite": lambda: X.radial_profile(4, ratio=-1),
    "gaussian.*size.*odd.*4": lambda: weft.gaussian(PHOTO, 4),
    "did you mean 'lanczos'": lambda: X.resize(4, 4, filter="lancos"),
    "add.*8x10x3": lambda: weft.add(PHOTO, PHOTO[:5]),
    "cast": lambda: weft.add(PHOTO, PHOTO.astype("f4")),
    "crop": lambda: weft.crop(PHOTO, 5, 5, 100, 1),
    "power that wraps": lambda: X.power(3, scale=1, wrap=True),
    "a complex type, got f32": lambda: X.complex(X, type="f32"),
    "fits i64": lambda: X.box(2**70),
    "at most 8 axes": lambda: weft.copy(np.zeros((1,) * 9)),
    "read-only": lambda: weft.copy(PHOTO, out=READ_ONLY),
    "type u8, got f32": lambda: weft.copy(PHOTO, out=np.zeros(PHOTO.shape, "f4")),
    "overlap": lambda: weft.finish((X + 1, X + 2), out=(PHOTO, PHOTO)),
    "line 2, column 12.*gaussian": lambda: weft.run("a = x\na | gray | gausian(3)", x=PHOTO),
    "placeholder": lambda: weft.placeholder("u8", (4, 4)).box(3).finish(),
    "tpu": lambda: X.finish(device="tpu"),
    "1 thread or more": lambda: weft.set_threads(0),
}


@pytest.mark.parametrize("message", TYPE_ERRORS)
def test_type_errors(message):
    with pytest.raises(TypeError, match=message):
        TYPE_ERRORS[message]()


@pytest.mark.parametrize("message", VALUE_ERRORS)
def test_value_errors(message):
    before = PHOTO.copy()
    with pytest.raises(ValueError, match=message):
        VALUE_ERRORS[message]()
    assert (before == PHOTO).all()


@pytest.mark.parametrize("index", [8, (0, 0, 0, 0), (..., ...)])
def test_index_errors(index):
    with pytest.raises(IndexError):
        X[index]


def test_an_absent_gpu_is_a_device_error():
    with pytest.raises(weft.DeviceError):
        X.finish(device=f"cuda:{len(GPUS) + 50}")


def test_a_captured_array_may_not_change_its_shape():
    captured = np.zeros(4)
    plan = weft.plan(lambda x: x + captured)
    plan(np.ones(4))
    captured.resize((2, 2), refcheck=False)
    with pytest.raises(ValueError, match="changed its type or shape"):
        plan(np.ones(4))
