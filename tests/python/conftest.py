import os

import pytest
from machine import GPUS, IS_STANDIN

# JAX would take most of a GPU's memory from the other frameworks.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_configure(config):
    config.addinivalue_line("markers", "install: builds the package anew, which takes minutes")
    if IS_STANDIN and not GPUS:
        raise pytest.UsageError("the stand-in driver did not load")


@pytest.fixture(params=GPUS if IS_STANDIN else ["cpu", *GPUS])
def device(request):
    return request.param
