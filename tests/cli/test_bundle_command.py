import functools
import os
import re
import shutil
from pathlib import Path

import pytest
from command import DEVICE, ROOT, output, refusal, run, weft

EDGES = "gray | gaussian(5) | greater(100) | sum"
PHOTO = "u8:24x40x3"
FIRST_FORMAT = ROOT / "tests/runtime/format-1.bundle"
on_gpu = pytest.mark.skipif(DEVICE == "cpu", reason="needs a GPU or the stand-in driver")


@functools.cache
def architecture():
    return "sm_90" if DEVICE == "cpu" else re.search(r"sm_\d+", output("devices"))[0]


def build(*arguments, verb="build", target=None):
    """With no driver to be found."""
    arguments = ["bundle", verb, *arguments, "--arch", target or architecture()]
    done = weft(*arguments, env=os.environ | {"WEFT_CUDA_DRIVER": "absent.so"})
    if DEVICE == "cpu" and "no NVRTC" in done.stderr:
        pytest.skip("there is no NVRTC")
    assert (done.returncode, done.stderr) == (0, "")


def deployed():
    """No NVRTC, and an empty kernel cache."""
    return os.environ | {"WEFT_NVRTC": "absent.so", "WEFT_CACHE_DIR": os.path.abspath("cache")}


@pytest.mark.every_device
def test_a_bundle_runs_without_a_compiler():
    Path("edges.weft").write_text(EDGES)
    second = ["--and", "out d = subtract(a, b); out m = minmax(a)", "a=i16:9", "b=i16:9"]
    build("-f", "edges.weft", PHOTO, *second, "--name", "pair", "-o", "x.bundle")
    for name, program, inputs in [("edges", EDGES, [PHOTO]), ("pair", second[1], second[2:])]:
        expected = output("run", program, *inputs, "--device", "cpu")
        arguments = ["--bundle", "x.bundle", "--name", name, *inputs, "--device", DEVICE]
        assert output("run", *arguments, env=deployed()) == expected
    assert not Path("cache").exists()
    assert "--name NAME" in refusal(2, "run", "--bundle", "x.bundle", PHOTO)
    assert "did you mean 'edges'?" in refusal(2, "run", "--bundle", "x.bundle", "--name", "egdes")


@pytest.mark.every_device
def test_a_batch_takes_a_bundle():
    build(EDGES, PHOTO, "-o", "x.bundle")
    run("copy", PHOTO, "-o", "a.npy")
    shutil.copy("a.npy", "b.npy")
    arguments = ["--bundle", "x.bundle", ".", "--device", DEVICE]
    done = weft("batch", *arguments, env=deployed())
    assert done.stdout == output("batch", EDGES, "./a.npy", "./b.npy", "--device", "cpu")


@on_gpu
@pytest.mark.every_device
def test_work_beyond_the_bundle_is_not_compiled():
    build(EDGES, PHOTO, "-o", "x.bundle")
    arguments = ["run", "--bundle", "x.bundle", "u16:24x40x3", "--device", DEVICE]
    assert "no loaded bundle has a kernel" in refusal(1, *arguments)


@on_gpu
@pytest.mark.every_device
def test_another_architecture_is_refused_until_rebuilt():
    build("sum", "u8:9", "-o", "x.bundle", target="sm_80" if "90" in architecture() else "sm_90")
    arguments = ["--bundle", "x.bundle", "u8:9"]
    assert "weft bundle rebuild" in refusal(1, "run", *arguments, "--device", DEVICE)
    build("x.bundle", verb="rebuild")
    assert run(*arguments, env=deployed()) == run("sum", "u8:9")


def test_show_lists_what_was_asked_for():
    options = ["--pitch", "x=64", "--in-place", "x", "--name", "brighten", "-o", "x.bundle"]
    build("x | add(1) # caf\u00e9", "x=u8:4x50", *options, target="sm_80,90")
    assert output("bundle", "show", "x.bundle").splitlines()[:6] == [
        "architectures sm_80,sm_90",
        "",
        "program brighten",
        "  input x: u8:4x50, strides 64 1",
        "  output result, in place of x",
        "    x | add(1) # caf\u00e9",
    ]


def test_damaged_kernels_are_refused_and_rebuilt():
    build("sum", "u8:9", "-o", "x.bundle")
    sound = Path("x.bundle").read_bytes()
    Path("x.bundle").write_bytes(sound[:-100])
    assert "weft bundle rebuild x.bundle" in refusal(1, "run", "--bundle", "x.bundle", "u8:9")
    output("bundle", "rebuild", "x.bundle")
    assert Path("x.bundle").read_bytes() == sound


def test_damaged_programs_are_never_rebuilt():
    damaged = FIRST_FORMAT.read_bytes().replace(b"add(a, b)", b"add(a, a)")
    Path("x.bundle").write_bytes(damaged)
    assert "'weft bundle build' again" in refusal(1, "bundle", "rebuild", "x.bundle")
    assert Path("x.bundle").read_bytes() == damaged


def test_a_bundle_of_an_earlier_version_is_refused_and_rebuilt():
    arguments = ["--name", "total", "i32:100"]
    message = refusal(1, "run", "--bundle", FIRST_FORMAT, *arguments)
    assert "built by weft 0.0.0" in message and "weft bundle rebuild" in message
    assert "sum(multiply(x, x))" in weft("bundle", "show", FIRST_FORMAT).stdout
    build(FIRST_FORMAT, "-o", "new.bundle", verb="rebuild")
    expected = run("x = copy; sum(multiply(x, x))", "i32:100")
    assert run("--bundle", "new.bundle", *arguments) == expected


@pytest.mark.parametrize(
    ("status", "arguments", "cause"),
    [
        (2, ["sum", "u8:9"], "needs --arch"),
        (2, ["sum", "u8:9", "--arch", "hopper"], "such as sm_80,sm_90"),
        (1, ["sum", "u8:9", "--arch", "sm_10"], "sm_10"),
        (2, ["smu", "u8:9", "--arch", "sm_90"], "did you mean 'sum'?"),
        (2, ["copy", "u8:4x9", "--pitch", "8", "--arch", "sm_90"], "takes 9 bytes"),
        (2, ["-f", "x.bundle", "u8:9", "--arch", "sm_90"], "would replace an input"),
    ],
)
def test_a_failed_build_keeps_the_old_file(status, arguments, cause):
    Path("x.bundle").write_text("sum")
    assert cause in refusal(status, "bundle", "build", *arguments, "-o", "x.bundle")
    assert os.listdir() == ["x.bundle"] and Path("x.bundle").read_text() == "sum"


def test_building_needs_nvrtc():
    arguments = ["bundle", "build", "sum", "u8:9", "--arch", "sm_90", "-o", "x.bundle"]
    assert "WEFT_NVRTC" in refusal(1, *arguments, env=deployed())
    assert not Path("x.bundle").exists()
