import os
import pickle

import pytest
from machine import assert_same, needs_gpu, noise, script

import weft

PHOTO = noise("u1", 20, 30, 3)
PROGRAMS = {
    "small": ("resize(8, 8) | gray", PHOTO),
    "soft": (
        "out a = box(planes, 3); out b = sum(planes)",
        {"planes": weft.placeholder("u8", (20, 30, 3), "CHW")},
    ),
}


@pytest.fixture(scope="module")
def bundle():
    architectures = {device.features for device in weft.devices()[1:]} or {"sm_90"}
    try:
        return weft.Bundle.build(PROGRAMS, sorted(architectures))
    except weft.DeviceError as error:
        if "NVRTC" not in str(error) or "could not compile" in str(error):
            raise
        pytest.skip("there is no NVRTC")


def test_a_bundles_plans_run_its_programs(bundle, device, tmp_path):
    bundle.save(tmp_path / "a.bundle")
    opened = weft.Bundle.open(tmp_path / "a.bundle")
    assert list(opened) == list(PROGRAMS) and os.listdir(tmp_path) == ["a.bundle"]
    small = pickle.loads(pickle.dumps(opened.plan("small", device=device)))
    assert_same(small(PHOTO), weft.run(PROGRAMS["small"][0], PHOTO))
    soft = opened.plan("soft", device=device)(planes=PHOTO)
    assert_same(soft["a"], weft.value(PHOTO).axes("CHW").box(3).finish())


@needs_gpu
def test_a_bundle_needs_no_compiler_and_refuses_other_work(bundle, tmp_path):
    bundle.save(tmp_path / "a.bundle")
    source = """
        import numpy, weft

        small = weft.Bundle.open("a.bundle").plan("small", device="cuda")
        print(small(numpy.full((20, 30, 3), 7, "u1")).max())
        try:
            small(numpy.zeros((20, 30, 3), "f8"))
        except ValueError as error:
            print(error)
    """
    bare = {"WEFT_NVRTC": str(tmp_path / "absent.so"), "WEFT_CACHE_DIR": str(tmp_path)}
    result, refusal = script(tmp_path, source, cwd=tmp_path, env=os.environ | bare).splitlines()
    assert result == "7" and "bundle" in refusal


def test_a_damaged_bundle_says_how_to_rebuild_it(bundle, tmp_path):
    bundle.save(tmp_path / "a.bundle")
    contents = bytearray((tmp_path / "a.bundle").read_bytes())
    contents[-100] ^= 1
    (tmp_path / "a.bundle").write_bytes(contents)
    with pytest.raises(ValueError, match="a.bundle.*weft bundle"):
        weft.Bundle.open(tmp_path / "a.bundle")
    rebuilt = weft.Bundle.rebuild(tmp_path / "a.bundle")
    assert (list(rebuilt), rebuilt.architectures) == (list(bundle), bundle.architectures)


def test_a_wrong_program_is_refused():
    with pytest.raises(ValueError, match="gray"):
        weft.Bundle.build({"wrong": ("grey", PHOTO)}, "sm_90")
