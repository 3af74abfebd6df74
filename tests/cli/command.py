"""Runs the command that WEFT_COMMAND names, on the device that WEFT_TEST_DEVICE names."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("WEFT_COMMAND", ROOT / "build/weft")).resolve()
LABEL = os.environ.get("WEFT_TEST_DEVICE", "cpu")
DEVICE = "cpu" if LABEL == "cpu" else "cuda"

# LeakSanitizer can misjudge the size of a loaded library's thread-local storage, and then crashes.
os.environ.setdefault("ASAN_OPTIONS", "intercept_tls_get_addr=0")

needs_images = pytest.mark.skipif(
    not COMMAND.with_name("weft-images.so").exists(), reason="built without libvips"
)


def weft(*arguments, command=COMMAND, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    return subprocess.run([command, *arguments], encoding="utf-8", errors="replace", **options)


def output(*arguments, **options):
    done = weft(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def run(*arguments, **options):
    """What `weft run` prints, parsed; None when it prints nothing."""
    printed = output("run", "--device", DEVICE, *arguments, **options)
    return json.loads(printed) if printed else None


def refusal(status, *arguments, **options):
    """The message of a command that must end with `status` and print no result."""
    done = weft(*arguments, **options)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert done.stderr.startswith("weft: ")
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done.stderr


def read(source):
    """The array that the command takes from an input."""
    run("copy", source, "-o", "read.npy")
    return np.load("read.npy")


def noise(dtype, *shape):
    generator = np.random.default_rng(7)
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    real, imaginary = generator.normal(size=(2, *shape))
    numbers = {"b": real > 0, "f": real, "c": real + 1j * imaginary}[dtype.kind]
    return np.asarray(numbers, dtype)


def assert_same(got, expected):
    np.testing.assert_array_equal(got, expected, strict=True)
