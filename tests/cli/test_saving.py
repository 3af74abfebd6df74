import os
import resource
from pathlib import Path

import numpy as np
import pytest
from command import needs_images, refusal, run

TWO = "out a = u8[[1]]; out b = f64[2]"


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_unsaved_outputs_are_printed():
    assert run(TWO, "-o", "a=a.npy") == {"b": [2]}
    assert run(TWO, "-o", "a=a.npy", "-o", "b=b.npy") is None
    assert sorted(os.listdir()) == ["a.npy", "b.npy"]


@pytest.mark.every_device
def test_parts_are_saved_one_by_one():
    run("i16[4, 9, 2] | max_with_index", "-o", "best.npy")
    assert sorted(os.listdir()) == ["best.index.npy", "best.value.npy"]
    assert (np.load("best.value.npy"), np.load("best.index.npy")) == (9, 1)


def test_complex_integers_are_saved_as_parts():
    run("ci16[[1, 2], [3, 4]]", "-o", "z.npy")
    assert (np.load("z.real.npy").tolist(), np.load("z.imag.npy").tolist()) == ([1, 3], [2, 4])


@pytest.mark.every_device
def test_counted_results_are_trimmed():
    program = "x = i32[5, 1, 7, 2]; out a = select(x, greater(x, 4)); out b = select(x, less(x, 0))"
    assert run(program) == {"a": [5, 7], "b": []}
    run(program, "-o", "a=a.npy")
    assert np.load("a.npy").tolist() == [5, 7]


def test_an_input_may_be_replaced():
    np.save("x.npy", np.array([1, 2]))
    run("add(1)", "x.npy", "-o", "x.npy")
    assert np.load("x.npy").tolist() == [2, 3]


def test_links_and_permissions_are_kept():
    Path("target.npy").touch()
    Path("target.npy").chmod(0o640)
    Path("link.npy").symlink_to("target.npy")
    run(TWO, "-o", "a=link.npy", "-o", "b=new.npy", umask=0o002)
    assert Path("link.npy").is_symlink() and np.load("target.npy").tolist() == [[1]]
    assert os.stat("target.npy").st_mode & 0o777 == 0o640
    assert os.stat("new.npy").st_mode & 0o777 == 0o664


@pytest.mark.parametrize(
    ("status", "second", "cause"),
    [
        (1, "absent/b.npy", "No such file"),
        (1, "folder.npy", "not a regular file"),
        (1, "b" * 300 + ".npy", "too long"),
        (2, "./a.npy", "two outputs"),
        (2, "b.png", "save it as .npy"),
    ],
)
def test_one_bad_output_stops_all(status, second, cause):
    Path("a.npy").write_text("precious")
    Path("folder.npy").mkdir()
    assert cause in refusal(status, "run", TWO, "-o", "a=a.npy", "-o", f"b={second}")
    assert folder_contents() == {"a.npy": b"precious"}


@pytest.mark.parametrize(
    "name",
    ["b.npy", "b.raw"]
    + [
        pytest.param(f"b.{kind}", marks=needs_images)
        for kind in ["png", "jpg", "tif", "webp", "ppm"]
    ],
)
@pytest.mark.parametrize("share_that_fits", [0.2, 0.9999])
def test_running_out_of_room_changes_nothing(name, share_that_fits):
    arguments = ["out a = u8[1]; out b = copy", "u8:99x99x3", "-o", "a=a.npy", "-o", f"b={name}"]
    run(*arguments)
    room = int(os.path.getsize(name) * share_that_fits)
    for path in ("a.npy", name):
        Path(path).write_text("precious")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert f"cannot write {name}" in refusal(1, "run", *arguments, preexec_fn=limit_file_size)
    assert folder_contents() == {"a.npy": b"precious", name: b"precious"}


@pytest.mark.parametrize(
    ("program", "name", "advice"),
    [
        ("full(f32, [2, 2], 1)", "x.png", "cast(u8)"),
        ("full(u16, [2, 2], 1)", "x.jpg", "cast(u8)"),
        ("full(i64, [2, 2], 1)", "x.tif", ".npy"),
        ("full(bf16, [2], 1)", "x.npy", "cast(f32)"),
        ("full(u8, [2, 2, 4], 1)", "x.jpg", ".png"),
        ("full(u8, [2, 2, 3], 1)", "x.pgm", "1 channel"),
        ("full(u8, [2, 2, 70], 1)", "x.png", ".npy"),
        ("full(u8, [3, 3, 3], 1) | planar", "x.png", "planar"),
        ("full(u8, [2, 2, 2, 3], 1)", "x.png", "not one image"),
        ("full(u8, [3, 3, 3], 1) | axes(NHW)", "x.png", "not one image"),
        ("u8[1, 2]", "x.png", "not one image"),
        ("full(u8, [0, 2], 1)", "x.png", "empty"),
        ("full(u8, [1, 70000], 1)", "x.jpg", "too wide"),
    ],
)
def test_a_format_that_cannot_hold_the_result(program, name, advice):
    assert advice in refusal(2, "run", program, "-o", name)
    assert os.listdir() == []
