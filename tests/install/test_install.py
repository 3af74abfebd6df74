"""Installs the build folder that WEFT_BUILD names, and uses weft as a user's project would."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WEFT_BUILD", ROOT / "build")).resolve()
CONSUMER = Path(__file__).with_name("consumer")


def call(*command, **variables):
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the installation, so that no absolute path can serve."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tree")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libweft.a")).parent


def needs_shared_weft(program):
    return "[libweft.so." in call("readelf", "--dynamic", program)


def check_consumer(folder, *options):
    call("cmake", "-S", CONSUMER, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", *options)
    call("cmake", "--build", folder, "--parallel", str(len(os.sched_getaffinity(0))))
    for name in ("c_weft", "cpp_weft", "c_static", "cpp_static"):
        assert call(folder / name) == "70\n"
        assert needs_shared_weft(folder / name) == name.endswith("weft")


def check_command(command, folder):
    assert call(command, "run", "u8[3, 4] | sum") == "7\n"
    if (BUILD / "weft-images.so").exists():
        call(command, "run", "u8[[3, 4]]", "-o", folder / "x.png")
        assert call(command, "run", "sum", folder / "x.png") == "7\n"


def test_find_package(prefix, tmp_path):
    check_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_add_subdirectory_and_fetch_content(tmp_path):
    for way in ("subdirectory", "fetch"):
        flags = shlex.split(os.environ.get("CMAKE_FLAGS", ""))
        check_consumer(tmp_path, f"-DWAY={way}", f"-DSOURCE={ROOT}", *flags)
    call("cmake", "--install", tmp_path, "--prefix", tmp_path / "parent")
    assert not (tmp_path / "parent").exists()


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize(("compiler", "source"), [("cc", "main.c"), ("c++", "main.cpp")])
def test_pkg_config(libraries, tmp_path, compiler, source, static):
    query = ["pkg-config", "--cflags", "--libs", "weft", *["--static"] * static]
    flags = shlex.split(call(*query, PKG_CONFIG_PATH=str(libraries / "pkgconfig")))
    if static:
        flags[flags.index("-lweft")] = "-l:libweft.a"
    program = tmp_path / "program"
    call(compiler, "-Wall", "-Wpedantic", "-Werror", CONSUMER / source, "-o", program, *flags)
    assert needs_shared_weft(program) != static
    assert call(program, LD_LIBRARY_PATH=str(libraries)) == "70\n"


def test_the_soname_has_the_version(prefix, libraries):
    major, minor, _ = call(prefix / "bin/weft", "--version").split()[1].split(".")
    soname = f"libweft.so.{major}.{minor}"
    assert f"soname: [{soname}]" in call("readelf", "--dynamic", libraries / soname)


@pytest.mark.parametrize(("name", "table"), [("libweft.so", "-D"), ("libweft.a", "-g")])
def test_the_libraries_export_what_the_headers_declare_and_no_more(prefix, libraries, name, table):
    headers = "".join(path.read_text() for path in (prefix / "include/weft").iterdir())
    declared = set(re.findall(r"^WEFT_API[^(;]*\b(weft_\w+)\(", headers, re.MULTILINE))
    listing = call("nm", table, "--defined-only", libraries / name)
    assert declared and set(re.findall(r"^\w+ \w (.+)", listing, re.MULTILINE)) == declared


def test_the_command(prefix, tmp_path):
    check_command(prefix / "bin/weft", tmp_path)


def test_the_manuals_have_every_option(prefix):
    options = set(re.findall(r"--[a-z-]+", call(prefix / "bin/weft", "help", "run")))
    man_page = (prefix / "share/man/man1/weft.1").read_text().replace("\\-", "-")
    guides = "".join(path.read_text() for path in (prefix / "share/doc/weft").glob("*.md"))
    assert options == set(re.findall(r"--[a-z-]+", man_page))
    assert options <= set(re.findall(r"--[a-z-]+", guides))


@pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="needs Debian or Ubuntu")
def test_the_debian_package(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("weft_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert "libc6" in depends and "cuda" not in depends
    assert ("libvips" in depends) == (BUILD / "weft-images.so").exists()
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    check_command(tmp_path / "root/usr/bin/weft", tmp_path)
    check_consumer(tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/root/usr")
