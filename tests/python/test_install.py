"""pip installs the package into clean environments. These tests build it, and fetch packages."""

import os
import venv

import pytest
from machine import ROOT, python

pytestmark = pytest.mark.install

USE = """
import numpy, weft
print(weft.plan(lambda x: x * 2 + 1)(numpy.arange(3)), weft.run("sum", numpy.ones(4)))
"""
COMPILE = """
import weft
weft.Bundle.build({"soft": ("box(3)", weft.placeholder("u8", (9, 9)))}, "sm_90")
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libnvrtc." in line})
"""


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    """Nothing leads to the checkout. Where ccache is in use, the builds share their objects."""
    folder = tmp_path_factory.mktemp("install")
    hidden = ("PYTHONPATH", "LD_LIBRARY_PATH", "WEFT_NVRTC")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    shared = {"TMPDIR": str(folder), "CCACHE_BASEDIR": str(folder), "SKBUILD_BUILD_DIR": "build"}
    return {"cwd": folder, "env": environment | shared | {"PIP_COMPILE": "0"}}


@pytest.fixture(scope="module")
def sdist(options):
    python("-m", "build", "--sdist", "--outdir", "sdist", ROOT, **options)
    return next(options["cwd"].glob("sdist/weft-*.tar.gz"))


def installed(requirement, folder, options):
    """The interpreter of a new environment in which the package works."""
    venv.create(folder)
    interpreter = folder / "bin/python"
    python("-m", "pip", "--python", interpreter, "install", requirement, **options)
    assert python("-c", USE, executable=interpreter, **options) == "[1 3 5] 4.0\n"
    return interpreter


def test_the_sdist_installs(sdist, tmp_path, options):
    installed(sdist, tmp_path, options)


def test_a_git_url_installs(tmp_path, options):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git repository")
    installed(f"git+{ROOT.as_uri()}", tmp_path, options)


def test_a_wheel_installs_with_its_stubs_and_finds_the_extras_nvrtc(sdist, tmp_path, options):
    python("-m", "pip", "wheel", "--no-deps", sdist, **options)
    (wheel,) = options["cwd"].glob("weft-*-abi3-*.whl")
    interpreter = installed(f"{wheel}[cuda13]", tmp_path, options)
    assert python("-c", COMPILE, executable=interpreter, **options).startswith(str(tmp_path))
    files = {path.name for path in tmp_path.glob("lib/*/site-packages/weft/*")}
    assert {"py.typed", "_functions.pyi", "_methods.pyi"} <= files
