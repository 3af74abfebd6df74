import os
import re
from pathlib import Path

import pytest

import weft

PROGRAM = """
import numpy
import weft

x = weft.value(numpy.zeros((4, 4)))
right: weft.Value = weft.sharpen(x.resize(2, 2, filter="cubic")[1:] * 2 + 1)
parts: weft.Parts = x.minmax()
parts = x.quantize_dynamic("u8")
parts = x.radial_profile(2)
weft.add(numpy.ones(3), 1, out=numpy.ones(3)).tolist()
x.resize(2, 2, filter="cubik")  # wrong
x.gaussian(sigma="wide")  # wrong
weft.box(x)  # wrong
x.gausian(3)  # wrong
text: str = x.gray()  # wrong
"""


def test_a_type_checker_knows_the_operations(tmp_path, monkeypatch):
    api = pytest.importorskip("mypy.api")
    (tmp_path / "weft").symlink_to(Path(weft.__file__).parent)
    monkeypatch.chdir(tmp_path)
    report = api.run(["--follow-imports=silent", "--cache-dir", os.devnull, "-c", PROGRAM])[0]
    marked = {at for at, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"<string>:(\d+): error", report))) == marked, report
