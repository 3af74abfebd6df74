import pytest
from command import LABEL, weft


def pytest_configure(config):
    config.addinivalue_line("markers", "every_device: also runs on the GPU and the stand-in driver")


def pytest_sessionstart():
    if LABEL == "gpu" and "cuda:0" not in weft("devices").stdout:
        pytest.exit("there is no GPU", returncode=77)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
