import importlib
import itertools
import pkgutil

import conformance
import numpy as np
import pytest
from machine import IS_STANDIN

import weft

for module in pkgutil.iter_modules(conformance.__path__):
    importlib.import_module(f"conformance.{module.name}")


def cases_of(name):
    with np.errstate(all="ignore"):
        return [case for source in conformance.SOURCES[name] for case in source(name)]


def check(actual, case, expected):
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), str(case)
    if case.absolute or case.relative:
        widened = np.result_type(actual, float)
        np.testing.assert_allclose(
            actual.astype(widened), expected, case.relative, case.absolute, err_msg=str(case)
        )
    else:
        np.testing.assert_array_equal(actual, expected, str(case))


def test_every_operation_has_a_conformance_test():
    assert [name for name in weft.OPERATIONS if not cases_of(name)] == []
    assert set(conformance.SOURCES) <= set(weft.OPERATIONS)


# The stand-in takes long to build each kernel, so it gets one case each of a few operations.
@pytest.mark.parametrize("name", list(weft.OPERATIONS)[:: 8 if IS_STANDIN else 1])
def test_conformance(name, device):
    operation = weft.plan(getattr(weft, name), device=device)
    for case in itertools.islice(cases_of(name), 1 if IS_STANDIN else None):
        result = operation(*case.arguments, **case.options)
        if isinstance(result, weft.Value):
            result = result.finish(device=device)
        annotated = getattr(weft.Value, name, getattr(weft, name)).__annotations__["return"]
        assert annotated in ("Any", "Parts" if isinstance(result, tuple) else "Value")
        if isinstance(case.expected, tuple):
            for part, expected in zip(result, case.expected, strict=True):
                check(part, case, expected)
        else:
            check(result, case, case.expected)
