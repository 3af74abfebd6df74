import json
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from command import DEVICE, ROOT, assert_same, noise, output, read, refusal, run, weft

EDGES = "gray | gaussian(5) | gradient_magnitude(norm=l1) | greater(100)"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rnu"], "did you mean 'run'?"),
        (["run"], "needs a program"),
        (["run", "1", "--devcie", "cpu"], "did you mean 'device'?"),
        (["run", "1", "-x"], "unknown option '-x'"),
        (["run", "1", "--device"], "needs a value"),
        (["run", "1", "--device", "tpu"], "tpu"),
        (["run", "1", "--threads", "0"], "from 1"),
        (["run", "1", "--threads", "2x"], "'2x'"),
        (["run", "1", "--source"], "weft explain"),
        (["bench", "1", "--json=yes"], "takes no value"),
        (["explain", "1", "-o", "a.npy"], "weft run"),
        (["run", "copy", "u8:2", "u8:3"], "only one input"),
        (["run", "copy", "a.png", "b.png"], "put -o before an output"),
        (["run", "copy", "u8:2", "\u2013o", "a.npy"], "typographic dash"),
        (["run", "a", "a=u8:2", "a=u8:3"], "twice"),
        (["run", "photo | gray", "u8:2x2"], "NAME=FILE"),
        (["run", "a", "a="], "names no file"),
        (["run", "copy", "f23:2"], "did you mean 'f32'?"),
        (["run", "copy", "u8:2x"], "wrong shape"),
        (["run", "copy", "u8:-2"], "wrong shape"),
        (["run", "copy", "u8:1x1x1x1x1x1x1x1x1"], "8 axes"),
        (["run", "copy", "f64:4294967296x4294967296"], "too large"),
        (["run", "out a = 1; out b = 2", "-o", "x.npy"], "-o a=x.npy"),
        (["run", "out edges = 1", "-o", "egdes=x.npy"], "did you mean 'edges'?"),
        (["run", "out a = 1", "-o", "a=x.npy", "-o", "y.npy"], "twice"),
        (["run", "1", "-o", "x.docx"], ".npy"),
        (["run", str(ROOT / "examples/demo.weft")], "-f FILE"),
        (["help", "resise"], "did you mean 'resize'?"),
        (["devices", "all"], "'all'"),
    ],
)
def test_wrong_arguments(arguments, cause):
    assert cause in refusal(2, *arguments)
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["copy", "absent.png"], "absent.png: No such file"),
        (["copy", "absent.raw:u8:4"], "absent.raw: No such file"),
        (["copy", "."], "Is a directory"),
        (["-f", "absent.weft"], "absent.weft: No such file"),
        (["-f", "."], "Is a directory"),
        (["1", "--device", "cuda:999"], "GPU"),
    ],
)
def test_failed_work(arguments, cause):
    assert cause in refusal(1, "run", *arguments)


def test_no_arguments_show_the_usage():
    done = weft()
    assert done.returncode == 2 and done.stderr.startswith("Usage")


def test_version():
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", output("--version"))


def test_help_describes_every_operation():
    listing = output("help").split("describes one):\n")[1]
    names = [name for line in listing.splitlines() for name in line[16:].split()]
    assert {"resize", "gray", "sum"} <= set(names)
    for name in names:
        assert output("help", name).startswith(f"{name}(")
    assert "lanczos" in output("help", "Resize")
    assert output("run", "--help") == output("help", "run")


def test_devices():
    cpu, gpu, *_ = output("devices").splitlines()
    assert cpu.startswith("cpu ") and gpu.startswith("cuda")


def test_the_program_may_come_from_standard_input():
    assert run("-f", "-", input="u8[1, 2] | sum") == 3


def test_threads_change_no_bit():
    program = ["multiply(1.5) | sum", "f32:1500x1500"]
    assert run(*program, "--threads", "1") == run(*program, "--threads", "3")


def test_printed_spelling():
    program = "out a = f32[nan, inf, -inf, -0.0, 2, 0.1]; out b = bool[1]; out c = i8[-128]"
    assert output("run", program) == (
        '{"a": [NaN, Infinity, -Infinity, -0.0, 2.0, 0.10000000149011612], '
        '"b": [true], "c": [-128]}\n'
    )


@pytest.mark.parametrize(("bits", "floats"), [("u2", "f2"), ("u4", "f4"), ("u8", "f8")])
def test_floats_read_back_exactly(bits, floats):
    numbers = noise(bits, 5000).view(floats)
    np.save("x.npy", numbers)
    assert_same(np.array(run("copy", "x.npy")), np.array(numbers.tolist()))


def test_bf16_prints():
    Path("x.raw").write_bytes(struct.pack("<2H", 0x3FC0, 0xC2F7))
    assert run("copy", "x.raw:bf16:2") == [1.5, -123.5]


def test_a_full_disk_behind_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        done = weft("run", "1", stdout=full)
    assert done.returncode == 1 and "standard output" in done.stderr


@pytest.mark.parametrize("name", ["u8", "i16", "u32", "i64", "f16", "f32", "f64", "cf32"])
def test_random_inputs_vary_and_are_never_zero(name):
    numbers = read(f"{name}:301x7")
    assert numbers.shape == (301, 7) and len(np.unique(numbers)) > 200
    assert np.isfinite(numbers).all() and numbers.all()
    assert_same(read(f"{name}:301x7"), numbers)


def test_random_inputs_differ_from_each_other():
    assert run("not_equal(a, b) | sum", "a=u32:100", "b=u32:100") == 100


def test_explain_needs_no_data():
    plain = output("explain", EDGES, "u8:200000x200000x3")
    assert "stage" in plain and "__global__" not in plain
    assert "__global__" in output("explain", EDGES, "u8:64x64x3", "--source")
    assert len(output("explain", EDGES, "u8:200000x200000x3", "--instructions")) > len(plain)


@pytest.mark.every_device
def test_bench_reports_its_figures():
    figures = json.loads(output("bench", "add(1)", "u8:8x8", "--json", "--device", DEVICE))
    assert figures["kernels"] == 1 and figures["bytes"] == 128
    assert figures["microseconds"] > 0 and figures["prepare_ms"] > 0
    assert figures["device"].startswith(DEVICE)


def test_bench_takes_files_parts_and_unused_inputs():
    np.save("x.npy", np.asfortranarray(noise("f4", 5, 6)))
    program = "out a = minmax(x); out b = select(x, greater(x, 0))"
    assert "us a call" in output("bench", program, "unused=u8:4", "x=x.npy", "--device", "cpu")
