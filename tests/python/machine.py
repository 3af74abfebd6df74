"""What this machine has, and what the tests share."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import weft

ROOT = Path(__file__).resolve().parents[2]
IS_STANDIN = os.environ.get("WEFT_TEST_DEVICE") == "standin"
GPUS = [device.name for device in weft.devices()[1:] if not device.problem]
needs_gpu = pytest.mark.skipif(not GPUS, reason="there is no GPU")
needs_real_gpu = pytest.mark.skipif(not GPUS or IS_STANDIN, reason="there is no GPU")

POINT = np.dtype([("time", "f8"), ("level", "i2"), ("flag", "u1")], align=True)


def noise(dtype, *shape, seed=0):
    """Integers cover their type, and floats lie between -100 and 100."""
    generator = np.random.default_rng([seed, *shape])
    dtype = np.dtype(dtype)
    if dtype.names:
        records = np.zeros(shape, dtype)
        for at, name in enumerate(dtype.names):
            records[name] = noise(dtype[name], *shape, seed=seed + at)
        return records
    if dtype.kind == "b":
        return generator.random(shape) < 0.5
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    real, imaginary = generator.uniform(-100, 100, (2, *shape))
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real, dtype)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def python(*arguments, executable=sys.executable, **options):
    """What another interpreter prints. It must succeed."""
    done = subprocess.run(
        [executable, *arguments], capture_output=True, text=True, timeout=900, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def script(folder, source, **options):
    path = folder / "script.py"
    path.write_text(textwrap.dedent(source))
    return python(path, **options)
