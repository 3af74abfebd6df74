import re

import pytest
from machine import ROOT, assert_same

import weft


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("dask.array")
    monkeypatch.chdir(tmp_path)
    manual, names = (ROOT / "docs/python.md").read_text(), {}
    *examples, bundling = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    for example in examples:
        exec(example, names)
    assert_same(names["mask"].compute(), names["edges"](names["photo"]))
    try:
        exec(bundling, names)
    except weft.DeviceError as error:
        pytest.skip(str(error))
    assert_same(names["blurred"], weft.gaussian(names["photo"], 5))
